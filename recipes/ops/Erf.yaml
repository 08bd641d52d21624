# The error function, as a TensorFlow op.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Custom, custom_code: Erf, inputs: [x], output: y}
