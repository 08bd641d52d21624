# Fused clamps that bite, and that come after the pooling: a mean of clamped values is another number.
id: [$op, activations]
matrix:
  op:  # the range of the input that lets each clamp bite
    AveragePool2D: {type: AveragePool2D, RELU: [-5, 7], RELU6: [-8, 14], RELU_N1_TO_1: [-3, 3.5]}
    MaxPool2D: {type: MaxPool2D, RELU: [-8, 4], RELU6: [-11, 8], RELU_N1_TO_1: [-4, 1.5]}
    L2Pool2D: {type: L2Pool2D, RELU: [-5, 7], RELU6: [-9, 11], RELU_N1_TO_1: [-1.5, 1.7]}
  clamp:
    RELU: {name: RELU, range: $op.RELU}
    RELU6: {name: RELU6, range: $op.RELU6}
    RELU_N1_TO_1: {name: RELU_N1_TO_1, range: $op.RELU_N1_TO_1}
  window:
    padded: {x: [2, 5, 6, 9], h: 3, padding: SAME}
    whole-image: {x: [4, 2, 2, 17], h: 2, padding: VALID}
  precision: [float32, int8, uint8, int16]
exclude:
  - {op: L2Pool2D, clamp: RELU, window: whole-image}
  - {op: L2Pool2D, precision: [int8, uint8, int16]}
  - {window: whole-image, precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: $window.x}
operations:
  - type: $op.type
    inputs: [x]
    output: y
    options: {filter_height: $window.h, filter_width: 2, stride_h: 2, stride_w: 2, padding: $window.padding,
              activation: $clamp.name}
test: {inputs: {x: {uniform: $clamp.range}}}
