# LiteRT applies the fused activation to int32, and TFLM ignores it.
matrix:
  form:
    relu: {activation: RELU, a: [-20, 40], b: [3, 13]}
    relu6_stretched: {activation: RELU6, a: [-3, 9], b: [13]}
    unit: {activation: RELU_N1_TO_1, a: [-2, 2], b: [3, 13]}
  type: [int32]
operands:
  a: {type: $type, shape: [3, 13]}
  b: {type: $type, shape: $form.b}
operations:
  - {type: Add, inputs: [a, b], output: y, options: {activation: $form.activation}}
test:
  inputs: {a: {uniform: $form.a}, b: {uniform: [-1, 1]}}
