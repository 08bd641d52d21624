# One value everywhere.
operands:
  value: {shape: []}
operations:
  - {type: Fill, inputs: [[2, 3, 4], value], output: y}
