# a > b. Each operand is broadcast along one dimension.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  a: {shape: [2, 1, 8]}
  b: {shape: [4, 8]}
operations:
  - {type: Greater, inputs: [a, b], output: y}
