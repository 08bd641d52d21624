# A condition for each element, for all, or for each row. In a square, rows are easily taken for columns.
matrix:
  form:
    elements: {shape: [3, 7, 13], condition: [3, 7, 13], data: &drawn {uniform: [false, true]}}
    elements_rank5: {shape: [2, 1, 3, 2, 4], condition: [2, 1, 3, 2, 4], data: *drawn}
    vector: {shape: [7], condition: [7], data: *drawn}
    rows_of_square: {shape: [4, 4], condition: [4], data: {values: [true, false, true, true]}}
    rows_rank4: {shape: [3, 2, 5, 3], condition: [3], data: {values: [false, true, false]}}
    all_true: {shape: [3, 5], condition: [], data: {values: true}}
    all_false: {shape: [3, 5], condition: [], data: {values: false}}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [elements_rank5, vector, rows_of_square, all_true, all_false], precision: [uint8, int16, float16]}
precision: $precision
operands:
  condition: {type: bool, shape: $form.condition}
  a: {shape: $form.shape}
  b: {shape: $form.shape}
operations:
  - {type: Select, inputs: [condition, a, b], output: y}
test:
  inputs: {condition: $form.data, a: {uniform: [-1, 5]}, b: {uniform: [-2, 7]}}
