# Noise from the table's first entries to its last, on either side of the knee, and gains that are negative or wrap.
matrix:
  noise:
    least: {range: [0, 9]}
    ten-digits: {range: [300, 4000]}
    greatest: {range: [0, 4294967295]}
  gains:
    knee: {range: [500, 9000], x: [0, 200], shift: 6}
    wrapping: {range: [-32768, 32767], x: [0, 4294967295], shift: 11}
operands:
  x: {type: uint32, shape: [41]}
  noise: {type: uint32, shape: [41]}
  gain_lut: {type: int16, shape: [125], uniform: $gains.range}
operations:
  - {type: SignalPCAN, inputs: [x, noise, gain_lut], output: y, options: {snr_shift: $gains.shift}}
test: {inputs: {x: {uniform: $gains.x}, noise: {uniform: $noise.range}}}
