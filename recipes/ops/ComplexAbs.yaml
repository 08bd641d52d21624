# The magnitude of complex numbers.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: complex64, shape: [4, 8]}
operations:
  - {type: ComplexAbs, inputs: [x], output: y}
