# Four 3x3 filters over an image, with SAME padding that is uneven along the width.
matrix: {precision: [float32, float16, int8, uint8, int16, int8-weights, float16-weights]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
  filter: {shape: [4, 3, 3, 3], gaussian: [0, 0.3]}  # [out, height, width, in]
  bias: {values: [0.5, 0, -0.5, 1]}
operations:
  - {type: Conv2D, inputs: [x, filter, bias], output: y, options: {stride_h: 2, stride_w: 2, padding: SAME}}
