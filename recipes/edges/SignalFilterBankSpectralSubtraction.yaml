# Noise that passes the signal, with and without clamping; odd channels apart; and shifts and sums that wrap.
matrix:
  form:
    fast: {channels: 16, most: 60000, even: 12000, odd: 12000, rest: 4384, least: 0, extra: 0, bits: 14}
    odd-apart: {channels: 41, most: 60000, even: 100, odd: 220, rest: 156, least: 13, extra: 10, bits: 8}
    wrapping: {channels: 9, most: 4294967295, even: 9000, odd: 983, rest: 16000, least: 819, extra: 3, bits: 14}
  clamping: [false, true]
operands:
  x: {type: uint32, shape: [$form.channels]}
operations:
  - type: SignalFilterBankSpectralSubtraction
    inputs: [x]
    outputs: [y, noise]
    options:
      smoothing: $form.even
      one_minus_smoothing: $form.rest
      alternate_smoothing: $form.odd
      min_signal_remaining: $form.least
      smoothing_bits: $form.extra
      spectral_subtraction_bits: $form.bits
      clamping: $clamping
test: {inputs: {x: {uniform: [0, $form.most]}}}
