# Doubles the height and width of an image, by 4x4 windows that overlap.
matrix: {precision: [float32, float16-weights]}
precision: $precision
operands:
  x: {shape: [1, 4, 6, 3]}
  filter: {shape: [2, 4, 4, 3], gaussian: [0, 0.3]}  # [out, height, width, in]
  bias: {values: [0.5, -0.5]}
operations:
  - type: Convolution2DTransposeBias
    inputs: [x, filter, bias]
    output: y
    options: {padding: SAME, stride_w: 2, stride_h: 2}
