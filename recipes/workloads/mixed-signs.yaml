# A uint8 image under int8 filters with a scale for each. chef's runtime has a kernel for it, and LiteRT has none.
precision: uint8
operands:
  x: {shape: [1, 5, 4, 2]}
  filter: {type: int8, shape: [3, 2, 2, 2], gaussian: [0, 0.3], quant: {per_channel: true, zero_point: 0}}
operations:
  - {type: Conv2D, inputs: [x, filter, [0.5, 0, -1]], output: y, options: {padding: SAME}}
