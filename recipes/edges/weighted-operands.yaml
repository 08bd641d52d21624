# Weights and biases that arrive at run time, so that nothing can be packed or folded ahead.
id: [$op, operands]
x-values: [&x {uniform: [-1, 5]}, &w {uniform: [-0.4, 0.6]}, &b {uniform: [0.5, 3]}]
matrix:
  op:
    Conv2D: {type: Conv2D, x: [2, 4, 5, 3], w: [6, 2, 3, 3], options: {padding: SAME}, inputs: [x, w, b]}
    DepthwiseConv2D:
      {type: DepthwiseConv2D, x: [2, 4, 5, 3], w: [1, 2, 3, 6], options: {padding: SAME}, inputs: [x, w, b]}
    TransposeConv:
      {type: TransposeConv, x: [2, 3, 2, 3], w: [6, 2, 3, 3], options: {stride_w: 2}, inputs: [[2, 4, 5, 6], w, x, b]}
    FullyConnected: {type: FullyConnected, x: [5, 9], w: [6, 9], options: {}, inputs: [x, w, b]}
  given:
    weights: {w: {shape: $op.w}, b: {shape: [6], <<: *b}, inputs: {x: *x, w: *w}}
    bias: {w: {shape: $op.w, <<: *w}, b: {shape: [6]}, inputs: {x: *x, b: *b}}
    both: {w: {shape: $op.w}, b: {shape: [6]}, inputs: {x: *x, w: *w, b: *b}}
  precision: [float32, int8, uint8, int16]
exclude:
  - {given: [weights, bias], precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: $op.x}
  w: $given.w
  b: $given.b
operations:
  - {type: $op.type, inputs: $op.inputs, output: y, options: $op.options}
test: {inputs: $given.inputs}
