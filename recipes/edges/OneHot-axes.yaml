# The new axis first, between and last. An index that is negative or too large gives a row of off values.
matrix:
  form:
    last: {shape: [4, 9], index: int32, depth: 7, range: [-2, 8], axis: -1}
    first: {shape: [3, 11], index: int32, depth: 4, range: [-1, 4], axis: 0}
    middle-int64: {shape: [2, 3, 5], index: int64, depth: 3, range: [-1, 3], axis: 2}
    depth-300: {shape: [5], index: int32, depth: 300, range: [250, 299], axis: 1}
    scalar: {shape: [], index: int32, depth: 9, range: [1, 8], axis: -1}
  precision: [float32, int8, uint8]
exclude:
  - {form: [first, depth-300, scalar], precision: uint8}
precision: $precision
operands:
  indices: {type: $form.index, shape: $form.shape}
  on: {values: 2.5, quant: {min: -2, max: 6}}
operations:
  - {type: OneHot, inputs: [indices, $form.depth, on, -0.75], output: y, options: {axis: $form.axis}}
test:
  inputs: {indices: {uniform: $form.range}}
