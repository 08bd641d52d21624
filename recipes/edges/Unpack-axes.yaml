# Every place of the axis, counted from both ends, into one to nine results.
matrix:
  form:
    to-scalars: {shape: [3], axis: 0, parts: [a, b, c]}
    first: {shape: [2, 3, 17], axis: 0, parts: [a, b]}
    middle: {shape: [2, 3, 33], axis: 1, parts: [a, b, c]}
    last: {shape: [2, 3, 5, 4], axis: -1, parts: [a, b, c, d]}
    pairs: {shape: [257, 2], axis: 1, parts: [a, b]}
    cube: {shape: [3, 3, 3], axis: -2, parts: [a, b, c]}
    one-part: {shape: [3, 1, 5], axis: 1, parts: [a]}
    rank5-nine-parts: {shape: [2, 2, 9, 2, 4], axis: -3, parts: [a, b, c, d, e, f, g, h, i]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [to-scalars, pairs, cube, one-part, rank5-nine-parts], precision: [uint8, int16, float16]}
  - {form: [first, last], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: Unpack, inputs: [x], outputs: $form.parts, options: {axis: $form.axis}}
