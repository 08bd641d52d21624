# The hyperbolic tangent.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Tanh, inputs: [x], output: y}
