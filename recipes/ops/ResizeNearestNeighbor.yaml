# An image resized to 10x5, by copying the nearest pixel.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - {type: ResizeNearestNeighbor, inputs: [x, [10, 5]], output: y, options: {align_corners: true}}
