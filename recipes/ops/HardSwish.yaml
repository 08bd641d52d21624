# x * relu6(x + 3) / 6.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: HardSwish, inputs: [x], output: y}
