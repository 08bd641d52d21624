# Rows of zeros and of one value, whose result of 1 saturates; lengths near the epsilon; sums of squares past 2^24.
matrix:
  data:
    sparse: {shape: [5, 3], x: {values: [[0, 0, 0], [0, 0, 5], [-2, 0, 0], [3, -1.5, 1], [0.03, -0.06, 0.03]]}}
    one_channel: {shape: [9, 1], x: {uniform: [-2, 5]}}
    all_negative: {shape: [7, 5], x: {uniform: [-6, -0.5]}}
    tiny: {shape: [7, 5], x: {uniform: [-1e-5, 3e-5]}}
    below_epsilon: {shape: [7, 5], x: {uniform: [-2e-7, 4e-7]}}
    huge: {shape: [7, 5], x: {uniform: [-3e9, 1e9]}}
    long_and_loud: {shape: [2, 700], x: {uniform: [2, 6]}}
  precision: [float32, int8, uint8]
exclude:
  - {data: [one_channel, below_epsilon], precision: [int8, uint8]}
  - {data: [tiny, huge], precision: uint8}
precision: $precision
operands:
  x: {shape: $data.shape}
operations:
  - {type: L2Normalize, inputs: [x], output: y}
test:
  inputs: {x: $data.x}
