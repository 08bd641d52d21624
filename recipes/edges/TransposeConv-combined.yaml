# A result's shape that arrives at run time, with batches, unequal strides, uneven padding and a clamp that bites.
matrix:
  clamp: [RELU, RELU6]
  precision: [float32, int8, uint8, int16, int8-weights]
precision: $precision
operands:
  shape: {type: int32, shape: [4]}
  x: {shape: [2, 3, 2, 9]}
  y: {shape: [2, 5, 6, 17], quant: {min: -3, max: 12}}
operations:
  - type: TransposeConv
    inputs: [shape, {shape: [17, 4, 5, 9], gaussian: [0, 0.25]}, x, {shape: [17], uniform: [1, 4]}]
    output: y
    options: {padding: SAME, stride_h: 2, stride_w: 3, activation: $clamp}
test: {inputs: {x: {uniform: [-3, 5]}, shape: {values: [2, 5, 6, 17]}}}
