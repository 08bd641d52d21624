# The magnitude of complex numbers.
operands:
  x: {type: complex64, shape: [4, 8]}
operations:
  - {type: ComplexAbs, inputs: [x], output: y}
