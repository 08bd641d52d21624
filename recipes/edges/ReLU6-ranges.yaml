# Ranges in which 6 lies beyond the type, 0 lies at its end, or the steps are so coarse that 6 is rounded up or down.
matrix:
  range:
    six_beyond: {min: -2, max: 4.5}
    zero_at_end: {min: 0, max: 11}
    six_rounded_up: {min: -6.4, max: 13}
    six_rounded_down: {min: -3, max: 16.8}
  precision: [int8, uint8, int16]
precision: $precision
operands:
  x: {shape: [17, 31], quant: $range}
operations:
  - {type: ReLU6, inputs: [x], output: y}
