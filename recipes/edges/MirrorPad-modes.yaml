# Both modes on each axis, with corners, and with the widest margins that each mode allows.
matrix:
  mode:
    reflect: {name: REFLECT, widest: [[2, 2], [3, 3]], of-size-one: [[0, 0], [2, 1], [0, 0]]}
    symmetric: {name: SYMMETRIC, widest: [[3, 3], [4, 4]], of-size-one: [[1, 1], [2, 1], [0, 1]]}
  form:
    image: {shape: [2, 4, 5, 9], margins: [[0, 0], [1, 3], [2, 0], [0, 0]]}
    image-by-one: {shape: [1, 4, 4, 3], margins: [[0, 0], [1, 1], [1, 1], [0, 0]]}
    all-axes: {shape: [2, 3, 4, 5], margins: [[1, 0], [0, 2], [2, 1], [3, 2]]}
    widest: {shape: [3, 4], margins: $mode.widest}
    long-vector-int64: {shape: [257], margins: {type: int64, values: [[17, 33]]}}
    of-size-one: {shape: [1, 5, 1], margins: $mode.of-size-one}
    rank5: {shape: [2, 2, 3, 2, 3], margins: [[0, 1], [1, 0], [2, 1], [0, 0], [1, 2]]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [image-by-one, widest, long-vector-int64, of-size-one, rank5], precision: [uint8, int16, float16]}
  - {form: image, precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: MirrorPad, inputs: [x, $form.margins], output: y, options: {mode: $mode.name}}
