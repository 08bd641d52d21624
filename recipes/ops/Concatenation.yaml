# Joins the channels of three images.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  a: {shape: [1, 4, 5, 3]}
  b: {shape: [1, 4, 5, 1]}
  c: {shape: [1, 4, 5, 2]}
operations:
  - {type: Concatenation, inputs: [a, b, c], output: y, options: {axis: -1}}
