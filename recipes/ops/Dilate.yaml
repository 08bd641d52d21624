# Puts one row and two columns of 0.5 between neighbours.
operands:
  x: {shape: [3, 4]}
operations:
  - {type: Dilate, inputs: [x, [2, 3], 0.5], output: y}
