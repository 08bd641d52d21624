# Replaces a 2x3 block. The start column, 4, is clamped to 3 so that the block fits.
operands:
  x: {shape: [4, 6]}
  update: {shape: [2, 3]}
operations:
  - {type: DynamicUpdateSlice, inputs: [x, update, [1, 4]], output: y}
