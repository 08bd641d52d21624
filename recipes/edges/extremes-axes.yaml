# ReduceMax and ReduceMin over every kind of axis list. Most forms have many more results than terms, so that each
# place decides some result.
id: [$op, axes]
matrix:
  op: [ReduceMax, ReduceMin]
  form:
    image-kept: {shape: [2, 3, 4, 33], axes: [1, 2], keep: true}
    image-swapped: {shape: [1, 3, 2, 32], axes: [2, 1], keep: false}
    channels-kept: {shape: [2, 6, 7, 17], axes: [-1], keep: true}
    last-of-33: {shape: [130, 33], axes: 1, keep: false}
    first: {shape: [9, 257], axes: [0], keep: false}
    apart-kept: {shape: [3, 5, 2, 7], axes: [0, 2], keep: true}
    repeated: {shape: [4, 3, 5], axes: [1, -2, 1], keep: false}
    of-size-one: {shape: [2, 1, 9], axes: [1], keep: false}
    none: {shape: [3, 7], axes: {shape: [0], values: []}, keep: false}
    rank5: {shape: [2, 3, 4, 2, 5], axes: [1, -2], keep: false}
    rank6-kept: {shape: [2, 3, 4, 2, 3, 2], axes: [5, 0, -3], keep: true}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [image-swapped, first, repeated, of-size-one, none, rank5, rank6-kept], precision: [uint8, int16, float16]}
  - {form: [channels-kept, last-of-33, apart-kept], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -5, max: 2}}
operations:
  - {type: $op, inputs: [x, $form.axes], output: y, options: {keep_dims: $form.keep}}
