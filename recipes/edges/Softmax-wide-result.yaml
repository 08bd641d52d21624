# An int16 result of an 8-bit input, whose fine steps show every term of a long sum.
matrix:
  form:
    short: {shape: [19, 3], beta: 1, x: [-4, 12]}
    beta: {shape: [2, 3, 17], beta: 0.4, x: [-9, 3]}
    long: {shape: [3, 263], beta: 1, x: [-1, 4]}
    classifier: {shape: [1, 1001], beta: 2, x: [-1, 4]}
  precision: [int8, uint8]
precision: $precision
operands:
  x: {shape: $form.shape}
  y: {type: int16}
operations:
  - {type: Softmax, inputs: [x], output: y, options: {beta: $form.beta}}
test:
  inputs: {x: {uniform: $form.x}}
