# Two frames of 12 samples, padded to 16: nine complex bins each. The integer forms divide by 16.
matrix: {type: [float32, int16, int32]}
operands:
  x: {type: $type, shape: [2, 12]}
operations:
  - {type: SignalRfft, inputs: [x], output: y, options: {fft_length: 16}}
