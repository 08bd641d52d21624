# Doubles the height and width of an image, by 3x3 windows that overlap.
matrix: {precision: [float32, float16, int8, uint8, int16, int8-weights, float16-weights]}
precision: $precision
operands:
  x: {shape: [1, 3, 4, 3]}
  filter: {shape: [2, 3, 3, 3], gaussian: [0, 0.3]}  # [out, height, width, in]
  bias: {values: [0.5, -0.5]}
operations:
  - type: TransposeConv
    inputs: [[1, 6, 8, 2], filter, x, bias]  # the shape of the result comes first
    output: y
    options: {stride_h: 2, stride_w: 2, padding: SAME}
