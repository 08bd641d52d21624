# Puts the maximum of each 2x2 window back where it was, among zeros.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [1, 6, 8, 3]}
operations:
  - type: MaxPoolingWithArgmax2D
    inputs: [x]
    outputs: [maxima, indices]
    options: &tiles {stride_w: 2, stride_h: 2, filter_width: 2, filter_height: 2}
  - {type: MaxUnpooling2D, inputs: [maxima, indices], output: y, options: *tiles}
