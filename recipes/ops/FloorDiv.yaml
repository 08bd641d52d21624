# a / b rounded down. Each operand is broadcast along one dimension.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  a: {shape: [2, 1, 8]}
  b: {shape: [4, 8]}
operations:
  - {type: FloorDiv, inputs: [a, b], output: y}
