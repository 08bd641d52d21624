# The absolute value.
matrix: {precision: [float32, float16, int8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Abs, inputs: [x], output: y}
