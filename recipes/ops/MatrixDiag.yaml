# Two 3x3 matrices with these diagonals.
operands:
  diagonal: {shape: [2, 3]}
operations:
  - {type: MatrixDiag, inputs: [diagonal], output: y}
