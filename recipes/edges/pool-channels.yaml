# Channel counts around the widths of vectors, and past the 256 that kernels keep in one buffer of sums.
id: [$op, channels]
matrix:
  op: [AveragePool2D, MaxPool2D, L2Pool2D]
  channels: {one: [2, 6, 7, 1], nine: [2, 4, 5, 9], sixteen: [1, 4, 4, 16], thirty-five: [2, 3, 4, 35],
             past-256: [1, 3, 3, 259]}
  precision: [float32, float16, int8, uint8, int16]
exclude:
  - {op: L2Pool2D, precision: [int8, uint8, int16]}
  - {channels: [one, nine, sixteen], precision: [float16, uint8, int16]}
  - {channels: past-256, precision: float16}
precision: $precision
operands:
  x: {shape: $channels}
operations:
  - type: $op
    inputs: [x]
    output: y
    options: {filter_height: 3, filter_width: 2, stride_h: 2, padding: SAME}
test: {inputs: {x: {uniform: [-2, 5]}}}
