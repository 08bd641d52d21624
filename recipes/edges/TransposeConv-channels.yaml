# Channel counts around the widths of vectors and tiles, under overlapping windows.
matrix:
  channels:
    1-to-1: {in: 1, out: 1}
    1-to-9: {in: 1, out: 9}
    8-to-8: {in: 8, out: 8}
    9-to-1: {in: 9, out: 1}
    17-to-33: {in: 17, out: 33}
    35-to-17: {in: 35, out: 17}
    257-to-3: {in: 257, out: 3}
    3-to-259: {in: 3, out: 259}
  precision: [float32, int8, uint8, int16]
exclude:
  - {channels: [1-to-1, 1-to-9, 8-to-8, 9-to-1, 257-to-3, 3-to-259], precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 2, 2, $channels.in]}
  filter: {shape: [$channels.out, 3, 3, $channels.in], gaussian: [0, 0.3]}
  bias: {shape: [$channels.out], uniform: [0.5, 2]}
operations:
  - type: TransposeConv
    inputs: [[2, 3, 4, $channels.out], filter, x, bias]
    output: y
    options: {padding: SAME, stride_h: 2, stride_w: 2}
test: {inputs: {x: {uniform: [-5, 3]}}}
