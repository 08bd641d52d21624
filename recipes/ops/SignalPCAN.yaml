# Each channel times the gain that a table has for its noise.
operands:
  x: {type: uint32, shape: [10]}
  noise: {type: uint32, shape: [10]}
  gain_lut: {type: int16, shape: [125], uniform: [1000, 9000]}
operations:
  - {type: SignalPCAN, inputs: [x, noise, gain_lut], output: y, options: {snr_shift: 6}}
