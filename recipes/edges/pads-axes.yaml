# Unequal margins on each axis alone and on all at once. Pad must fill with the off-centre zero point, and PadV2
# with its value.
id: [$op, axes]
matrix:
  op:
    Pad: {type: Pad, inputs: [x, $form.margins]}
    PadV2: {type: PadV2, inputs: [x, $form.margins, -1.5]}
  form:
    image: {shape: [2, 3, 4, 17], margins: [[0, 0], [1, 2], [3, 0], [0, 0]]}
    image-by-one: {shape: [1, 4, 4, 8], margins: [[0, 0], [1, 1], [1, 1], [0, 0]]}
    image-after: {shape: [1, 4, 5, 3], margins: [[0, 0], [0, 1], [0, 1], [0, 0]]}
    channels: {shape: [2, 2, 3, 13], margins: [[0, 0], [0, 0], [0, 0], [1, 3]]}
    batch: {shape: [2, 2, 3, 4], margins: [[2, 1], [0, 0], [0, 0], [0, 0]]}
    all-axes: {shape: [2, 3, 4, 5], margins: [[1, 0], [0, 2], [2, 1], [1, 2]]}
    none: {shape: [3, 7], margins: [[0, 0], [0, 0]]}
    long-vector: {shape: [257], margins: [[33, 260]]}
    wider-than-input: {shape: [1, 5], margins: [[2, 3], [7, 0]]}
    rank3-int64: {shape: [2, 5, 3], margins: {type: int64, values: [[0, 1], [4, 0], [1, 2]]}}
    rank5: {shape: [2, 2, 3, 2, 3], margins: [[1, 0], [0, 2], [1, 1], [2, 0], [0, 1]]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [image-by-one, image-after, batch, none, long-vector, wider-than-input], precision: [uint8, int16, float16]}
  - {form: [channels, rank3-int64, rank5], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -2, max: 7}}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y}
