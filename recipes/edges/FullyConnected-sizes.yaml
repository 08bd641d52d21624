# Rows, depths and units around the widths of vectors and tiles, so that kernels meet their main loops and their tails.
matrix:
  size:  # rows x depth x units
    7x1x9: {rows: 7, depth: 1, units: 9}
    9x7x1: {rows: 9, depth: 7, units: 1}
    1x9x17: {rows: 1, depth: 9, units: 17}
    1x64x32: {rows: 1, depth: 64, units: 32}
    2x3x5: {rows: 2, depth: 3, units: 5}
    4x16x8: {rows: 4, depth: 16, units: 8}
    3x15x7: {rows: 3, depth: 15, units: 7}
    5x17x33: {rows: 5, depth: 17, units: 33}
    17x35x15: {rows: 17, depth: 35, units: 15}
    8x256x16: {rows: 8, depth: 256, units: 16}
    6x257x11: {rows: 6, depth: 257, units: 11}
    2x6x259: {rows: 2, depth: 6, units: 259}
    259x5x3: {rows: 259, depth: 5, units: 3}
  precision: [float32, float16, int8, uint8, int16, int8-weights, float16-weights]
exclude:
  - {size: [7x1x9, 9x7x1, 1x9x17, 1x64x32, 2x3x5, 4x16x8, 3x15x7, 17x35x15, 8x256x16, 2x6x259, 259x5x3],
     precision: [float16, float16-weights]}
precision: $precision
operands:
  x: {shape: [$size.rows, $size.depth]}
  weights: {shape: [$size.units, $size.depth], gaussian: [0.02, 0.3]}
  bias: {shape: [$size.units], uniform: [0.2, 2]}
operations:
  - {type: FullyConnected, inputs: [x, weights, bias], output: y}
test: {inputs: {x: {uniform: [-3, 5]}}}
