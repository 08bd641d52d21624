# The negative.
matrix: {precision: [float32, float16, int8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Neg, inputs: [x], output: y}
