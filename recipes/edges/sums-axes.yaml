# Mean and Sum over every kind of axis list, in ranks 1 to 6. The data lies close to zero beside an off-centre zero
# point, so that the result's steps are fine enough to show one lost term.
id: [$op, axes]
matrix:
  op: [Mean, Sum]
  form:
    image-kept: {shape: [2, 7, 5, 17], axes: [1, 2], keep: true}
    image: {shape: [1, 7, 7, 32], axes: [1, 2], keep: false}
    image-swapped-kept: {shape: [3, 2, 4, 9], axes: [2, 1], keep: true}
    image-of-289-kept: {shape: [1, 17, 17, 8], axes: [-3, -2], keep: true}
    rows: {shape: [2, 9, 3, 7], axes: [1], keep: false}
    columns-kept: {shape: [2, 3, 16, 5], axes: [2], keep: true}
    channels-kept: {shape: [2, 3, 4, 33], axes: [-1], keep: true}
    batch: {shape: [3, 2, 2, 15], axes: [0], keep: false}
    last-of-257: {shape: [9, 257], axes: 1, keep: false}
    257-channels: {shape: [2, 3, 257], axes: [-2], keep: false}
    apart-kept: {shape: [3, 4, 5, 6], axes: [0, 2], keep: true}
    repeated: {shape: [4, 3, 5], axes: [1, -2, 1], keep: false}
    of-size-one: {shape: [2, 1, 1, 19], axes: [1, 2], keep: false}
    none: {shape: [3, 7], axes: {shape: [0], values: []}, keep: false}
    all: {shape: [2, 3, 3], axes: [0, 1, 2], keep: false}
    vector-kept: {shape: [9], axes: [0], keep: true}
    rank5: {shape: [2, 3, 2, 4, 5], axes: [1, 2, 3], keep: false}
    rank6-kept: {shape: [2, 3, 2, 3, 4, 3], axes: [5, 0, -3], keep: true}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [image, rows, batch, 257-channels, none, all, vector-kept, rank5], precision: [int16, float16]}
  - {form: [columns-kept, batch, 257-channels, of-size-one, none, vector-kept], precision: [uint8, float16]}
  - form: [image-swapped-kept, image-of-289-kept, channels-kept, apart-kept, repeated, rank6-kept]
    precision: float16
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -2.5, max: 7}}
operations:
  - {type: $op, inputs: [x, $form.axes], output: y, options: {keep_dims: $form.keep}}
test:
  inputs: {x: {uniform: [-2, 3]}}
