# Two rows from the one that an input names, and their columns 1 to 5.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
  row: {type: int32}
operations:
  - {type: StablehloDynamicSlice, inputs: [x, row, 1], output: y, options: {slice_sizes: [2, 5]}}
