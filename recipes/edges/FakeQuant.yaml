# Ranges that must be moved for 0 to be a level, also ones without 0, at several widths. The data passes both ends.
matrix:
  range:
    nudged_up: {min: -1.1, max: 4.6, x: [-2, 6]}
    nudged_down: {min: -3.3, max: 1.2, x: [-4, 2]}
    positive: {min: 1, max: 5, x: [-1, 6]}
    negative: {min: -6, max: -2, x: [-6, 1]}
  bits: {two_bits: 2, five_bits: 5, eight_bits: 8, ten_bits: 10}
  precision: [float32]
precision: $precision
seed: 8  # draws no value next to a tie
operands:
  x: {shape: [3, 7, 13]}
operations:
  - {type: FakeQuant, inputs: [x], output: y, options: {min: $range.min, max: $range.max, num_bits: $bits}}
test:
  inputs: {x: {uniform: $range.x}}
