# Two frames of 12 samples, padded to 16: nine complex bins each.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [2, 12]}
operations:
  - {type: SignalRfft, inputs: [x], output: y, options: {fft_length: 16}}
