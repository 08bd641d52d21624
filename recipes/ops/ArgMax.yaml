# The index of the largest element along the last axis.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ArgMax, inputs: [x, -1], output: y}
