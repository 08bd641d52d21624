# The absolute value.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Abs, inputs: [x], output: y}
