# An image resized to 10x5, by interpolating between four pixels.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - {type: ResizeBilinear, inputs: [x, [10, 5]], output: y, options: {half_pixel_centers: true}}
