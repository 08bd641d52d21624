# The number of axes.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Rank, inputs: [x], output: y}
