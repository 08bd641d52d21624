# The sum over the first and the last axis.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Sum, inputs: [x, [0, -1]], output: y}
