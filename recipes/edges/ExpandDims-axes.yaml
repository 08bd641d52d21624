# The new axis at both ends and between. A negative axis counts in the result's rank.
matrix:
  form:
    first: {shape: [3, 5, 7], axis: 0}
    last: {shape: [2, 257], axis: 2}
    minus-one: {shape: [3, 5], axis: -1}
    most-negative: {shape: [3, 5], axis: [-3]}
    middle-rank6: {shape: [2, 3, 2, 2, 3], axis: -3}
    scalar: {shape: [], axis: 0}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [last, minus-one, most-negative, middle-rank6, scalar], precision: [uint8, int16, float16]}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: ExpandDims, inputs: [x, $form.axis], output: y}
