# The natural logarithm. Seeded inputs are positive.
matrix: {precision: [float32, float16, int8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Log, inputs: [x], output: y}
