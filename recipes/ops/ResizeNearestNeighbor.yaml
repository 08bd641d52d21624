# An image resized to 10x5, by copying the nearest pixel.
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - {type: ResizeNearestNeighbor, inputs: [x, [10, 5]], output: y, options: {align_corners: true}}
