# Each 2x2 square becomes one pixel of 12 channels.
matrix: {precision: [float32, float16, int8, uint8]}
precision: $precision
operands:
  x: {shape: [1, 4, 6, 3]}
operations:
  - {type: SpaceToDepth, inputs: [x], output: y, options: {block_size: 2}}
