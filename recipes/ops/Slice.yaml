# A 2x3x3 block; a size of -1 reaches to the end.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [3, 5, 6]}
operations:
  - {type: Slice, inputs: [x, [1, 2, 1], [2, -1, 3]], output: y}
