# The negative.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Neg, inputs: [x], output: y}
