# The largest element of each 2x2 window, and its place in the window.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [1, 6, 8, 3]}
operations:
  - type: MaxPoolingWithArgmax2D
    inputs: [x]
    outputs: [y, indices]
    options: {padding: SAME, stride_w: 2, stride_h: 2, filter_width: 2, filter_height: 2}
