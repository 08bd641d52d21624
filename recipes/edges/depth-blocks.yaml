# SpaceToDepth and its inverse, with blocks of 1 to 4, batches, and channels that tell the two orders of depth apart.
id: [$op, blocks]
matrix:
  op:
    SpaceToDepth: {type: SpaceToDepth, shape: $form.space}
    DepthToSpace: {type: DepthToSpace, shape: $form.depth}
  form:
    two: {space: [1, 4, 6, 8], depth: [1, 2, 3, 32], block: 2}
    two-17-channels: {space: [2, 6, 4, 17], depth: [2, 3, 2, 68], block: 2}
    three-batches: {space: [2, 6, 9, 3], depth: [2, 2, 3, 27], block: 3}
    four-one-channel: {space: [1, 8, 12, 1], depth: [1, 2, 3, 16], block: 4}
    one-pixel: {space: [3, 4, 4, 2], depth: [3, 1, 1, 32], block: 4}
    one: {space: [1, 3, 2, 5], depth: [1, 3, 2, 5], block: 1}
  precision: [float32, int8, uint8, float16]
exclude:
  - {form: [two, four-one-channel, one-pixel, one], precision: [uint8, float16]}
  - {form: two-17-channels, precision: float16}
precision: $precision
operands:
  x: {shape: $op.shape, quant: {min: -1, max: 5}}
operations:
  - {type: $op.type, inputs: [x], output: y, options: {block_size: $form.block}}
