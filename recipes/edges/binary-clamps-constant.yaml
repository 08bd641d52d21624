# A fused activation after a constant operand, as in a folded batch norm, with the larger operand on either side.
id: [$op, clamp_constant]
matrix:
  op: [Add, Sub, Mul]
  form:
    first_relu6: {inputs: [c, x], activation: RELU6, c: {shape: [9], uniform: [0.8, 3]}}
    second_relu: {inputs: [x, c], activation: RELU, c: {shape: [9], uniform: [-1, 2]}}
    scalar_first_relu: {inputs: [c, x], activation: RELU, c: {values: 1.3}}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: [2, 3, 5, 9]}
  c: $form.c
  y: {quant: {min: -4, max: 10}}
operations:
  - {type: $op, inputs: $form.inputs, output: y, options: {activation: $form.activation}}
test:
  inputs: {x: {uniform: [-5, 7]}}
