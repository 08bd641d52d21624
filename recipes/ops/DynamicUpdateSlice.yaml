# Replaces a 2x3 block. The start column, 4, is clamped to 3 so that the block fits.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 6]}
  update: {shape: [2, 3]}
operations:
  - {type: DynamicUpdateSlice, inputs: [x, update, [1, 4]], output: y}
