# The squared magnitudes of nine bins, each a real and an imaginary part.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: int16, shape: [18]}
operations:
  - {type: SignalEnergy, inputs: [x], output: y}
