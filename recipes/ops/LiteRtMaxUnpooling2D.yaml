# Puts each element at its flat index in an image of twice the height and width.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [1, 2, 2, 1]}
  indices: {type: int32, shape: [1, 2, 2, 1], values: [1, 6, 12, 11]}
operations:
  - type: LiteRtMaxUnpooling2D
    inputs: [x, indices]
    output: y
    options: {stride_w: 2, stride_h: 2, filter_width: 2, filter_height: 2}
