# The same 24 elements as four rows; -1 takes the rest.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Reshape, inputs: [x, [4, -1]], output: y}
