# Two frames of 16 samples, from nine complex bins each.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [2, 18]}
operations:
  - {type: SignalIrfft, inputs: [x], output: y}
