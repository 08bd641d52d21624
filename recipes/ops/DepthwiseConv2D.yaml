# Two 3x3 filters for each channel. The depth_multiplier of 2 follows from the shapes.
matrix: {precision: [float32, float16, int8, uint8, int16, int8-weights, float16-weights]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
  filter: {shape: [1, 3, 3, 6], gaussian: [0, 0.3]}  # [1, height, width, out]
  bias: {shape: [6], gaussian: [0, 0.5]}
operations:
  - {type: DepthwiseConv2D, inputs: [x, filter, bias], output: y, options: {stride_h: 2, stride_w: 2, padding: SAME}}
