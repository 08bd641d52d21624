# Whether x is false.
operands:
  x: {type: bool, shape: [4, 8]}
operations:
  - {type: LogicalNot, inputs: [x], output: y}
