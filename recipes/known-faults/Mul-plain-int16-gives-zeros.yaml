# TFLM takes int16 without a scale for quantized, and gives zeros.
# Fails on: tflm, gpu
# Repeat: chef test --suite known-faults -k Mul-plain-int16-gives-zeros --backend tflm
operands:
  x: {type: int16, shape: [2]}
operations:
  - {type: Mul, inputs: [x, [3, -4]], output: y}
test: {inputs: {x: {values: [1, 2]}}, outputs: {y: {values: [3, -8]}}}
