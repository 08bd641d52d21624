# The spectra of 9 windows of 30 samples, each padded to 32, in both channels of a sound.
matrix: {precision: [float32]}
precision: $precision
operands:
  sound: {shape: [200, 2]}
operations:
  - {type: AudioSpectrogram, inputs: [sound], output: spectrogram, options: {window_size: 30, stride: 20}}
