# The number of axes.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Rank, inputs: [x], output: y}
