# Each fused activation on each path of a kernel. The result's range is wider than the clamp, but for the two `beyond`
# forms, where one bound lies outside the type and must not wrap.
id: [$op, clamp]
matrix:
  op:
    Add: {type: Add, b: [-1, 0.5]}
    Sub: {type: Sub, b: [-0.4, 1]}
    Mul: {type: Mul, b: [0.8, 1.5]}
    Div: {type: Div, b: [0.7, 1.2]}
  clamp:
    relu: {activation: RELU, a: [-5, 10], y: {min: -6, max: 13}}
    relu6: {activation: RELU6, a: [-3, 9], y: {min: -4, max: 11}}
    unit: {activation: RELU_N1_TO_1, a: [-2, 2.2], y: {min: -2.2, max: 3.3}}
    six_beyond: {activation: RELU6, a: [-2, 5], y: {min: -1, max: 4.3}}
    minus_one_beyond: {activation: RELU_N1_TO_1, a: [-1.2, 1.8], y: {min: -0.6, max: 2}}
  shapes:
    same: {a: [1, 3, 5, 17], b: [1, 3, 5, 17]}
    scalar: {a: [3, 5, 17], b: []}
    channels: {a: [2, 2, 3, 16], b: [16]}
    both_stretched: {a: [3, 1, 23], b: [2, 1, 4, 1]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {clamp: &beyond [six_beyond, minus_one_beyond], precision: [float32, float16]}
  - {clamp: *beyond, shapes: [scalar, channels, both_stretched]}
  - {clamp: minus_one_beyond, precision: int16}
  - {shapes: [scalar, channels], precision: [uint8, int16, float16]}
  - {shapes: both_stretched, precision: float16}
  - {op: [Sub, Div], shapes: channels}
  - {op: [Sub, Div], precision: float16}
precision: $precision
operands:
  a: {shape: $shapes.a}
  b: {shape: $shapes.b}
  y: {quant: $clamp.y}
operations:
  - {type: $op.type, inputs: [a, b], output: y, options: {activation: $clamp.activation}}
test:
  inputs: {a: {uniform: $clamp.a}, b: {uniform: $op.b}}
