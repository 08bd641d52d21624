# x times the normal distribution's share below it.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Gelu, inputs: [x], output: y}
