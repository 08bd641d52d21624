# Peaks of either sign on either side of a power of two. In `arithmetics`, TFLM forgets the peak at -32768.
matrix:
  frame:
    ones: {x: [0, 1, -1, 0, 1]}
    below-power: {x: [3, -255, 17, 254, 0]}
    at-power: {x: [3, -255, 17, 0, 256]}
    at-negative-power: {x: [-16384, 5, 16383, 0, -9]}
    full: {x: [32767, -32767, 1, 0, 12]}
    lowest-last: {x: [5, -7, 100, 0, -32768]}
    arithmetics: {x: [20001, -32768, -9001, -3, 50]}
operands:
  x: {type: int16, shape: [5]}
operations:
  - {type: SignalFftAutoScale, inputs: [x], outputs: [y, scale_bits]}
test: {inputs: {x: {values: $frame.x}}}
