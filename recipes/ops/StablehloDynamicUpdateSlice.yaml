# Replaces a block, which starts in column 1 of the row that an input names.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
  update: {shape: [2, 5]}
  row: {type: int32}
operations:
  - {type: StablehloDynamicUpdateSlice, inputs: [x, update, row, 1], output: y}
