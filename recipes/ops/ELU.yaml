# x where it is not negative, and exp(x) - 1 elsewhere.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: ELU, inputs: [x], output: y}
