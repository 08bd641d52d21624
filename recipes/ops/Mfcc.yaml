# The features of a keyword spotter, for a tenth of a second at 16 kHz: 13 coefficients for each window of 30 ms.
matrix: {precision: [float32]}
precision: $precision
operands:
  sound: {shape: [1600, 1]}
operations:
  - type: AudioSpectrogram
    inputs: [sound]
    output: spectrogram
    options: {window_size: 480, stride: 160, magnitude_squared: true}
  - type: Mfcc
    inputs: [spectrogram, [16000]]
    output: features
    options:
      lower_frequency_limit: 20
      upper_frequency_limit: 4000
      filterbank_channel_count: 40
      dct_coefficient_count: 13
