# TFLM dequantizes every channel with the first channel's scale and zero point.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k Dequantize-takes-first-scale --backend tflm
operands:
  x: {type: int8, shape: [2], quant: {scale: [0.5, 0.25], zero_point: [0, 2], quantized_dimension: 0}}
operations:
  - {type: Dequantize, inputs: [x], output: y}
test: {inputs: {x: {values: [10, 10]}}, outputs: {y: {values: [5, 2]}}}
