# Two 3x3 matrices with these diagonals.
matrix: {precision: [float32, float16, int8, int16]}
precision: $precision
operands:
  diagonal: {shape: [2, 3]}
operations:
  - {type: MatrixDiag, inputs: [diagonal], output: y}
