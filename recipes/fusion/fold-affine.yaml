# A constant for each channel folds into the weights and bias of the layer before it.
matrix:
  layer:
    conv: {type: Conv2D, inputs: [x, {shape: [3, 2, 2, 3], gaussian: [0, 0.5]}, [0.5, -1, 2]]}
    depthwise: {type: DepthwiseConv2D, inputs: [x, {shape: [1, 2, 2, 3], gaussian: [0, 0.5]}, [0.5, -1, 2]]}
    transposed: {type: TransposeConv, inputs: [[1, 5, 5, 3], {shape: [3, 2, 2, 3], gaussian: [0, 0.5]}, x]}
    dense: {type: FullyConnected, inputs: [x, {shape: [3, 6], gaussian: [0, 0.5]}, null]}
  step:
    mul: {type: Mul, inputs: [h, [2, -3, 0.5]], output: y}
    scalar: {type: Mul, inputs: [-1.5, h], output: y}
    div: {type: Div, inputs: [h, [2, -3, 0.5]], output: y}
    add: {type: Add, inputs: [[[1, -2, 3]], h], output: y, options: {activation: RELU6}}
    sub: {type: Sub, inputs: [h, [1, -2, 3]], output: y}
    subtracted: {type: Sub, inputs: [[1, -2, 3], h], output: y}
    norm: {type: BatchNorm, inputs: [h, [2, -1, 0.5], [1, 0, -1], [0.5, 1, -2], [4, 0.25, 1]], output: y}
operands:
  x: {shape: [1, 4, 4, 3]}
operations:
  - {type: $layer.type, inputs: $layer.inputs, output: h}
  - $step
test:
  optimize: {passes: [fold-affine], leaves: [$layer.type]}
