# A constant for each channel folds into the weights and bias of the layer after it.
matrix:
  layer:
    conv: {type: Conv2D, inputs: [h, {shape: [3, 2, 2, 4], gaussian: [0, 0.5]}, [0.5, -1, 2]]}
    grouped: {type: Conv2D, inputs: [h, {shape: [6, 2, 2, 2], gaussian: [0, 0.5]}]}
    depthwise: {type: DepthwiseConv2D, inputs: [h, {shape: [1, 2, 2, 8], gaussian: [0, 0.5]}]}
    transposed: {type: TransposeConv, inputs: [[1, 4, 4, 3], {shape: [3, 2, 2, 4], gaussian: [0, 0.5]}, h]}
    dense: {type: FullyConnected, inputs: [h, {shape: [3, 12], gaussian: [0, 0.5]}, null]}
  step:
    mul: {type: Mul, inputs: [x, [2, -3, 0.5, 1]]}
    add: {type: Add, inputs: [x, [1, -2, 3, 0]]}
    norm: {type: BatchNorm, inputs: [x, [2, -1, 0.5, 1], [1, 0, -1, 2], [0.5, 1, -2, 0], [4, 0.25, 1, 9]]}
exclude:
  - {layer: transposed, step: [add, norm]} # its pixels get the addend different numbers of times
operands:
  x: {shape: [1, 3, 3, 4]}
operations:
  - {type: $step.type, inputs: $step.inputs, output: h}
  - {type: $layer.type, inputs: $layer.inputs, output: y}
test:
  optimize: {passes: [fold-affine], leaves: [$layer.type]}
