# SpaceToBatchND and its inverse, with unequal blocks, several batches, margins on each side and beyond a block,
# and one spatial axis. The padding is an off-centre zero point.
id: [$op, blocks]
matrix:
  op:
    SpaceToBatchND: {type: SpaceToBatchND, shape: $form.space}
    BatchToSpaceND: {type: BatchToSpaceND, shape: $form.batch}
  form:
    plain: {space: [1, 4, 6, 8], batch: [4, 2, 3, 8], block: [2, 2], margins: [[0, 0], [0, 0]]}
    batches: {space: [2, 6, 4, 17], batch: [12, 2, 2, 17], block: [3, 2], margins: [[0, 0], [0, 0]]}
    margins: {space: [2, 5, 6, 3], batch: [12, 3, 3, 3], block: [2, 3], margins: [[1, 0], [1, 2]]}
    margins-after: {space: [1, 5, 7, 1], batch: [16, 2, 2, 1], block: [4, 4], margins: [[0, 3], [0, 1]]}
    wide-margins: {space: [1, 5, 4, 2], batch: [4, 5, 5, 2], block: [2, 2], margins: [[3, 2], [2, 4]]}
    columns-only: {space: [3, 2, 7, 2], batch: [9, 2, 3, 2], block: [1, 3], margins: [[0, 0], [2, 0]]}
    block-of-one: {space: [2, 3, 4, 3], batch: [2, 4, 6, 3], block: [1, 1], margins: [[1, 0], [0, 2]]}
    rank3: {space: [2, 9, 5], batch: [6, 4, 5], block: [3], margins: [[2, 1]]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [plain, margins-after, wide-margins, columns-only, block-of-one], precision: [uint8, int16, float16]}
  - {form: [batches, rank3], precision: float16}
precision: $precision
operands:
  x: {shape: $op.shape, quant: {min: -1, max: 5}}
operations:
  - {type: $op.type, inputs: [x, $form.block, $form.margins], output: y}
