# Extends an image with its mirror image, without repeating the edge.
operands:
  x: {shape: [1, 4, 5, 3]}
operations:
  - {type: MirrorPad, inputs: [x, [[0, 0], [1, 3], [2, 0], [0, 0]]], output: y, options: {mode: REFLECT}}
