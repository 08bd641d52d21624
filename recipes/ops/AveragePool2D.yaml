# The mean of each 3x3 window; padding is left out of the count.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - type: AveragePool2D
    inputs: [x]
    output: y
    options: {filter_height: 3, filter_width: 3, stride_h: 2, stride_w: 2, padding: SAME}
