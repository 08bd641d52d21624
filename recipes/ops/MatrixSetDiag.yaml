# Replaces the main diagonals of two 3x4 matrices.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
  diagonal: {shape: [2, 3]}
operations:
  - {type: MatrixSetDiag, inputs: [x, diagonal], output: y}
