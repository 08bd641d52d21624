# Four 2x3x3 filters over a volume.
matrix: {precision: [float32, float16, float16-weights]}
precision: $precision
operands:
  x: {shape: [1, 4, 5, 6, 2]}
  filter: {shape: [2, 3, 3, 2, 4], gaussian: [0, 0.3]}  # [depth, height, width, in, out]
  bias: {values: [0.5, 0, -0.5, 1]}
operations:
  - {type: Conv3D, inputs: [x, filter, bias], output: y, options: {stride_h: 2, stride_w: 2, padding: SAME}}
