# Operands with different scales or zero points: the real numbers are compared, and not the stored ones.
id: [$op, scales]
matrix:
  op: [Equal, NotEqual, Greater, GreaterEqual, Less, LessEqual]
  form:
    first_coarse: {a: 0.5, b: 0.25, shape: [9, 31]}
    second_coarse_stretched: {a: 0.125, b: 0.25, shape: [31]}
    same_scale: {a: 0.25, b: 0.25, shape: [9, 1]}
  precision: [int8, uint8]
exclude:
  - {form: [second_coarse_stretched, same_scale], precision: uint8}
precision: $precision
operands:
  a: {shape: [9, 31], quant: {scale: $form.a, zero_point: 20}}
  b: {shape: $form.shape, quant: {scale: $form.b, zero_point: 23}}
operations:
  - {type: $op, inputs: [a, b], output: y}
test:
  inputs: {a: {uniform: [-1, 0.6]}, b: {uniform: [-1, 0.6]}}
