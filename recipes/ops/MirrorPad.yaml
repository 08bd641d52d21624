# Extends an image with its mirror image, without repeating the edge.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 5, 3]}
operations:
  - {type: MirrorPad, inputs: [x, [[0, 0], [1, 3], [2, 0], [0, 0]]], output: y, options: {mode: REFLECT}}
