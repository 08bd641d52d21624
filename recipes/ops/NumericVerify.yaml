# How far int8 values are from the floats that they should stand for.
matrix: {precision: [float32]}
operands:
  x: {type: int8, shape: [4, 8], quant: {scale: 0.05, zero_point: -10}}
  reference: {type: $precision, shape: [4, 8]}
operations:
  - {type: NumericVerify, inputs: [x, reference], output: y, options: {tolerance: 5.0, log_if_failed: false}}
