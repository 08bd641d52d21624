# The new axis first, in the middle and last, counted from both ends, for parts of ranks 0 to 5.
matrix:
  form:
    scalars: {shape: [], axis: 0}
    vectors-last: {shape: [257], axis: 1}
    first: {shape: [3, 17], axis: 0}
    first-from-the-end: {shape: [3, 3], axis: -3}
    middle: {shape: [2, 4, 33], axis: 1}
    before-last: {shape: [2, 3, 4, 8], axis: -2}
    rank6: {shape: [2, 1, 3, 2, 3], axis: 2}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [scalars, vectors-last, first-from-the-end, rank6], precision: [uint8, int16, float16]}
  - {form: [first, before-last], precision: float16}
precision: $precision
operands:
  a: &part {shape: $form.shape, quant: {min: -1, max: 5}}
  b: *part
  c: *part
operations:
  - {type: Pack, inputs: [a, b, c], output: y, options: {axis: $form.axis}}
