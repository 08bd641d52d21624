# The largest element of each 3x2 window.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - type: MaxPool2D
    inputs: [x]
    output: y
    options: {filter_height: 3, filter_width: 2, stride_h: 2, stride_w: 2}
