# e to the power of x.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Exp, inputs: [x], output: y}
