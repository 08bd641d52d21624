# One matrix and batches of them, of odd and even sizes.
matrix:
  shape: {vector: [9], batch: [3, 4], rank4: [2, 1, 3, 2]}
  precision: [float32, int8, int16]
precision: $precision
operands:
  diagonal: {shape: $shape}
operations:
  - {type: MatrixDiag, inputs: [diagonal], output: y}
