# Two frames of 16 samples, from nine complex bins each.
matrix: {type: [float32, int16, int32]}
operands:
  x: {type: $type, shape: [2, 18]}
operations:
  - {type: SignalIrfft, inputs: [x], output: y}
