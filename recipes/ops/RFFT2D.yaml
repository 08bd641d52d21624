# The spectrum of two images, each padded with zeros to 4 by 8.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [2, 4, 6]}
operations:
  - {type: RFFT2D, inputs: [x, [4, 8]], output: spectrum}
