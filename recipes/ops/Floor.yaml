# Rounds down.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Floor, inputs: [x], output: y}
