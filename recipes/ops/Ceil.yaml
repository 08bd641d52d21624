# Rounds up.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Ceil, inputs: [x], output: y}
