# The natural logarithm. Seeded inputs are positive.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Log, inputs: [x], output: y}
