# Interleaves six images into 2x3 blocks, then crops 6x9 to 5x7.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [6, 3, 3, 2]}
operations:
  - {type: BatchToSpaceND, inputs: [x, [2, 3], [[1, 0], [0, 2]]], output: y}
