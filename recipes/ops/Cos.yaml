# The cosine.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Cos, inputs: [x], output: y}
