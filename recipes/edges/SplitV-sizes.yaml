# Unequal parts of every axis, with the -1 first, in the middle, last and absent.
matrix:
  form:
    channels: {shape: [2, 2, 3, 25], axis: 3, sizes: [17, 1, 7], parts: [a, b, c]}
    rest-first: {shape: [2, 7, 5], axis: -2, sizes: [-1, 1, 2], parts: [a, b, c]}
    rest-in-the-middle: {shape: [3, 300], axis: -1, sizes: [8, -1, 33], parts: [a, b, c]}
    rest-last: {shape: [5, 2, 3, 3], axis: 0, sizes: [2, -1], parts: [a, b]}
    one-part: {shape: [9], axis: 0, sizes: [-1], parts: [a]}
    equal: {shape: [2, 4, 4, 4], axis: 2, sizes: [2, 2], parts: [a, b]}
    rank5-six-parts: {shape: [2, 2, 13, 1, 3], axis: 2, sizes: [3, 1, 2, 4, 1, 2], parts: [a, b, c, d, e, f]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [rest-last, one-part, equal, rank5-six-parts], precision: [uint8, int16, float16]}
  - {form: [rest-first, rest-in-the-middle], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: SplitV, inputs: [x, $form.sizes, $form.axis], outputs: $form.parts}
