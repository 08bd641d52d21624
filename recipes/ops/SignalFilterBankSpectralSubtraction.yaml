# Each run moves the noise a quarter of the way to the signal, of which at least 5% remains. 16384 stands for 1.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: uint32, shape: [10]}
operations:
  - type: SignalFilterBankSpectralSubtraction
    inputs: [x]
    outputs: [y, noise]
    options: {smoothing: 4096, min_signal_remaining: 819, smoothing_bits: 10}
