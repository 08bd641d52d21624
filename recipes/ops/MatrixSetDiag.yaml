# Replaces the main diagonals of two 3x4 matrices.
operands:
  x: {shape: [2, 3, 4]}
  diagonal: {shape: [2, 3]}
operations:
  - {type: MatrixSetDiag, inputs: [x, diagonal], output: y}
