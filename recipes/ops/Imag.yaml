# The imaginary part of complex numbers.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: complex64, shape: [4, 8]}
operations:
  - {type: Imag, inputs: [x], output: y}
