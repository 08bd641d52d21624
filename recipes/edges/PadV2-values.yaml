# A padding value that arrives at run time: zero, which is not a stored 0, the lowest of the range, and a positive one.
matrix:
  value: {zero: 0.0, lowest: -2.0, positive: 3.3}
  precision: [float32, int8, uint8, int16]
precision: $precision
operands:
  x: {shape: [1, 4, 5, 3], quant: &range {min: -2, max: 7}}
  value: {shape: [], quant: *range}
operations:
  - {type: PadV2, inputs: [x, [[0, 0], [1, 0], [1, 2], [0, 1]], value], output: y}
test:
  inputs: {value: {values: $value}}
