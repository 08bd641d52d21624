# Each pixel of 12 channels becomes a 2x2 square.
matrix: {precision: [float32, float16, int8, uint8]}
precision: $precision
operands:
  x: {shape: [1, 2, 3, 12]}
operations:
  - {type: DepthToSpace, inputs: [x], output: y, options: {block_size: 2}}
