# Pads an image to 6x9, then makes one image for each place in a 2x3 block.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 5, 7, 2]}
operations:
  - {type: SpaceToBatchND, inputs: [x, [2, 3], [[1, 0], [0, 2]]], output: y}
