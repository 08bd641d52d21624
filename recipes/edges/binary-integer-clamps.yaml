# Fused activations on plain integers. Those of an int32 Add are in Add-arithmetics.yaml.
id: [$op, integer_clamp]
matrix:
  op:
    Add: {type: Add, b: [-1, 1]}
    Sub: {type: Sub, b: [-1, 1]}
    Mul: {type: Mul, b: [1, 2]}
    Div: {type: Div, b: [1, 2]}
  form:
    relu: {activation: RELU, a: [-20, 40], b: [3, 13]}
    relu6_stretched: {activation: RELU6, a: [-3, 9], b: [13]}
    unit: {activation: RELU_N1_TO_1, a: [-2, 2], b: [3, 13]}
  type: [int32, int64]
exclude:
  - {op: Add, type: int32}
  - {op: Div, type: int64}
operands:
  a: {type: $type, shape: [3, 13]}
  b: {type: $type, shape: $form.b}
operations:
  - {type: $op.type, inputs: [a, b], output: y, options: {activation: $form.activation}}
test:
  inputs: {a: {uniform: $form.a}, b: {uniform: $op.b}}
