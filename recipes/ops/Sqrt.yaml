# The square root. Seeded inputs are not negative.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Sqrt, inputs: [x], output: y}
