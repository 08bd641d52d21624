# The natural logarithm. Seeded inputs are positive.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
operations:
  - {type: StablehloLog, inputs: [x], output: y}
