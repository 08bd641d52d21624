# Limits on and between bins, channels that no bin reaches, and sums around the floor under the log.
matrix:
  form:
    whole-band: {x: [2, 3, 33], rate: 8000, lower: 0, upper: 4000, channels: 8, count: 8, most: 50}
    narrow-band: {x: [1, 2, 257], rate: 16000, lower: 300.9, upper: 3406.9, channels: 17, count: 5, most: 50}
    empty-channels: {x: [1, 4, 9], rate: 44100, lower: 20, upper: 16000, channels: 40, count: 13, most: 50}
    one-channel: {x: [3, 2, 5], rate: 8000, lower: 20, upper: 4000, channels: 1, count: 1, most: 50}
    near-floor: {x: [1, 5, 17], rate: 8000, lower: 20, upper: 4000, channels: 9, count: 9, most: 2.0e-24}
    loud: {x: [1, 2, 65], rate: 16000, lower: 125, upper: 7500, channels: 10, count: 4, most: 1.0e+30}
operands:
  x: {shape: $form.x}
  rate: {type: int32}
operations:
  - type: Mfcc
    inputs: [x, rate]
    output: y
    options:
      lower_frequency_limit: $form.lower
      upper_frequency_limit: $form.upper
      filterbank_channel_count: $form.channels
      dct_coefficient_count: $form.count
test: {inputs: {x: {uniform: [0, $form.most]}, rate: {constant: $form.rate}}}
