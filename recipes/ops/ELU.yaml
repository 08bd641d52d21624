# x where it is not negative, and exp(x) - 1 elsewhere.
matrix: {precision: [float32, float16, int8]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: ELU, inputs: [x], output: y}
