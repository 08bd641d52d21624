# The root of the mean square of each 2x3 window.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - type: L2Pool2D
    inputs: [x]
    output: y
    options: {filter_height: 2, filter_width: 3, stride_w: 2, padding: SAME}
