# TFLM pads int16 with a stored 0, not with the zero point. The int16 result of an int8 Softmax has this one.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k Pad-int16-ignores-zero-point --backend tflm
operands:
  x: {type: int16, shape: [1], quant: {scale: 1, zero_point: -32768}}
operations:
  - {type: Pad, inputs: [x, [[0, 1]]], output: y}
test: {inputs: {x: {values: [5]}}, outputs: {y: {values: [5, -32768]}}}
