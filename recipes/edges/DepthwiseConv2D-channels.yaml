# Channel counts around the widths of vectors, and depth multipliers: output channel c reads input c // multiplier.
matrix:
  channels:
    1-times-1: {x: [2, 5, 7, 1], out: 1}
    1-times-8: {x: [1, 5, 6, 1], out: 8}
    2-times-17: {x: [1, 4, 5, 2], out: 34}
    4-times-4: {x: [2, 4, 5, 4], out: 16}
    7-times-1: {x: [3, 4, 5, 7], out: 7}
    8-times-1: {x: [1, 6, 6, 8], out: 8}
    8-times-2: {x: [1, 5, 5, 8], out: 16}
    9-times-3: {x: [2, 4, 5, 9], out: 27}
    17-times-1: {x: [2, 4, 5, 17], out: 17}
    32-times-1: {x: [1, 5, 6, 32], out: 32}
    35-times-2: {x: [1, 4, 5, 35], out: 70}
    259-times-1: {x: [1, 3, 3, 259], out: 259}
  stride: {dense: 1, halving: 2}
  precision: [float32, int8, uint8, int16, int8-weights]
exclude:
  - {channels: [1-times-1, 1-times-8, 2-times-17, 4-times-4, 7-times-1, 8-times-2, 35-times-2],
     precision: [uint8, int16, int8-weights]}
precision: $precision
operands:
  x: {shape: $channels.x}
  filter: {shape: [1, 3, 3, $channels.out], gaussian: [0.1, 0.3]}
  bias: {shape: [$channels.out], uniform: [0.5, 3]}
operations:
  - type: DepthwiseConv2D
    inputs: [x, filter, bias]
    output: y
    options: {padding: SAME, stride_h: $stride, stride_w: $stride}
test: {inputs: {x: {uniform: [-2, 5]}}}
