# Doubles the height and width of a volume, by 2x3x3 windows that overlap.
matrix: {precision: [float32, float16, float16-weights]}
precision: $precision
operands:
  x: {shape: [1, 2, 3, 4, 3]}
  filter: {shape: [2, 3, 3, 2, 3], gaussian: [0, 0.3]}  # [depth, height, width, out, in]
  bias: {values: [0.5, -0.5]}
operations:
  - type: Conv3DTranspose
    inputs: [[1, 2, 6, 8, 2], filter, x, bias]  # the shape of the result comes first
    output: y
    options: {stride_h: 2, stride_w: 2, padding: SAME}
