# Channel counts around the widths of vectors and tiles, so that kernels meet both their main loops and their tails.
matrix:
  channels:
    1-to-1: {x: [2, 5, 7, 1], in: 1, out: 1}
    1-to-8: {x: [1, 4, 5, 1], in: 1, out: 8}
    3-to-32: {x: [1, 4, 5, 3], in: 3, out: 32}
    4-to-4: {x: [1, 4, 4, 4], in: 4, out: 4}
    7-to-9: {x: [3, 3, 5, 7], in: 7, out: 9}
    8-to-16: {x: [1, 4, 4, 8], in: 8, out: 16}
    9-to-1: {x: [2, 4, 5, 9], in: 9, out: 1}
    15-to-17: {x: [2, 3, 3, 15], in: 15, out: 17}
    17-to-33: {x: [1, 3, 5, 17], in: 17, out: 33}
    32-to-15: {x: [1, 3, 4, 32], in: 32, out: 15}
    35-to-7: {x: [2, 3, 3, 35], in: 35, out: 7}
    257-to-5: {x: [1, 3, 3, 257], in: 257, out: 5}
    5-to-259: {x: [1, 2, 3, 5], in: 5, out: 259}
  window: {point: {side: 1, padding: VALID}, square: {side: 3, padding: SAME}}
  precision: [float32, int8, uint8, int16, int8-weights]
exclude:
  - {channels: [1-to-1, 1-to-8, 3-to-32, 4-to-4, 7-to-9, 9-to-1, 15-to-17, 32-to-15],
     precision: [uint8, int16, int8-weights]}
precision: $precision
operands:
  x: {shape: $channels.x}
  filter: {shape: [$channels.out, $window.side, $window.side, $channels.in], gaussian: [0.02, 0.3]}
  bias: {shape: [$channels.out], uniform: [0.2, 1]}
operations:
  - {type: Conv2D, inputs: [x, filter, bias], output: y, options: {padding: $window.padding}}
test: {inputs: {x: {uniform: [-3, 5]}}}
