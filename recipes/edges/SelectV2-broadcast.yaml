# Each of the three operands is stretched, alone and with the others. A vector condition lies along the last axis.
matrix:
  form:
    same: {condition: [3, 7, 13], a: [3, 7, 13], b: [3, 7, 13]}
    rank0: {condition: [], a: [], b: []}
    scalar_condition: {condition: [], a: [3, 5], b: [5]}
    columns_of_square: {condition: [8], a: [8, 8], b: [8, 8]}
    rows: {condition: [2, 5, 1], a: [2, 5, 17], b: [2, 5, 17]}
    scalar_first: {condition: [4, 9], a: [], b: [4, 9]}
    scalar_second: {condition: [4, 9], a: [4, 9], b: []}
    two_scalars: {condition: [4, 9], a: [1], b: []}
    mask: {condition: [2, 1, 5, 5], a: [2, 3, 5, 5], b: [1]}
    all_stretched: {condition: [3, 1, 1, 5], a: [2, 1, 5], b: [3, 1, 4, 1]}
    rank5: {condition: [2, 1, 3, 1, 4], a: [2, 3, 1, 2, 1], b: [3, 3, 1, 4]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - form: [rank0, scalar_condition, columns_of_square, rows, scalar_first, two_scalars, mask, rank5]
    precision: [uint8, int16, float16]
precision: $precision
operands:
  condition: {type: bool, shape: $form.condition}
  a: {shape: $form.a}
  b: {shape: $form.b}
operations:
  - {type: SelectV2, inputs: [condition, a, b], output: y}
test:
  inputs: {a: {uniform: [-1, 5]}, b: {uniform: [-2, 7]}}
