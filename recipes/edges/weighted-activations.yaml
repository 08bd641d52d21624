# Fused clamps that bite, since the result's range is wider. In `fitted` the range is the clamp's, as from the
# converter, and in `beyond` the upper bound lies outside of the type.
id: [$op, activations]
matrix:
  op:
    Conv2D: {type: Conv2D, x: [1, 5, 5, 2], w: [9, 3, 3, 2], inputs: [x, w, b]}
    DepthwiseConv2D: {type: DepthwiseConv2D, x: [1, 7, 7, 9], w: [1, 3, 3, 9], inputs: [x, w, b]}
    TransposeConv: {type: TransposeConv, x: [1, 3, 3, 4], w: [9, 3, 3, 4], inputs: [[1, 5, 5, 9], w, x, b]}
    FullyConnected: {type: FullyConnected, x: [11, 16], w: [9, 16], inputs: [x, w, b]}
  clamp:
    RELU: {name: RELU, weights: [0, 0.4], bias: [1, 4], range: {min: -4, max: 14}}
    RELU6: {name: RELU6, weights: [0, 0.4], bias: [1, 4], range: {min: -3, max: 8}}
    RELU_N1_TO_1: {name: RELU_N1_TO_1, weights: [0, 0.1], bias: [-0.5, 0.5], range: {min: -1.3, max: 1.9}}
    fitted: {name: RELU6, weights: [0, 0.25], bias: [1, 4], range: {min: 0, max: 6}}
    beyond: {name: RELU6, weights: [0, 0.2], bias: [1, 3], range: {min: -1, max: 4}}
  precision: [float32, int8, uint8, int16, int8-weights]
exclude:
  - {clamp: [fitted, beyond], precision: [float32, int8-weights]}
precision: $precision
operands:
  x: {shape: $op.x}
  w: {shape: $op.w, gaussian: $clamp.weights}
  b: {shape: [9], uniform: $clamp.bias}
  y: {quant: $clamp.range}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y, options: {activation: $clamp.name}}
test: {inputs: {x: {uniform: [-3, 5]}}}
