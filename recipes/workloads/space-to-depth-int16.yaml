# chef's runtime has a kernel for it, and LiteRT has none. So `precision` makes no such form, and the type is stated.
operands:
  x: {type: int16, shape: [2, 6, 8, 3], quant: {scale: 0.001, zero_point: 0}}
operations:
  - {type: SpaceToDepth, inputs: [x], output: y, options: {block_size: 2}}
