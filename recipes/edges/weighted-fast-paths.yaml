# The shapes that have kernels of their own, each of which must repeat the clamp and both zero points.
id: [$op, fast-paths]
matrix:
  op: [Conv2D, DepthwiseConv2D, FullyConnected]
  form:
    point: {x: [1, 4, 4, 16], w: [16, 1, 1, 16], options: {activation: $clamp}}
    point-strided:
      {x: [1, 8, 8, 8], w: [16, 1, 1, 8], options: {stride_h: 2, stride_w: 2, activation: $clamp}}
    square: {x: [1, 8, 8, 4], w: [16, 3, 3, 4], options: {padding: SAME, activation: $clamp}}
    one-row: {x: [1, 1, 12, 4], w: [16, 1, 3, 4], options: {padding: SAME, activation: $clamp}}
    three-halving:
      {x: [1, 8, 8, 16], w: [1, 3, 3, 16],
       options: {padding: SAME, stride_h: 2, stride_w: 2, activation: $clamp}}
    three: {x: [1, 7, 10, 16], w: [1, 3, 3, 16], options: {activation: $clamp}}
    five: {x: [1, 6, 6, 16], w: [1, 5, 5, 16], options: {padding: SAME, activation: $clamp}}
    multiplier: {x: [2, 5, 5, 2], w: [1, 3, 3, 16], options: {activation: $clamp}}
    vector: {x: [1, 16], w: [16, 16], options: {activation: $clamp}}
    tokens: {x: [2, 4, 16], w: [16, 16], options: {keep_num_dims: true, activation: $clamp}}
  clamp: [RELU, RELU6]
  precision: [float32, int8]
exclude:  # each form belongs to one op
  - {op: [DepthwiseConv2D, FullyConnected], form: [point, point-strided, square, one-row]}
  - {op: [Conv2D, FullyConnected], form: [three-halving, three, five, multiplier]}
  - {op: [Conv2D, DepthwiseConv2D], form: [vector, tokens]}
precision: $precision
operands:
  x: {shape: $form.x}
  w: {shape: $form.w, gaussian: [0, 0.4]}
  b: {shape: [16], uniform: [1, 4]}
  y: {quant: {min: -4, max: 11}}
operations:
  - {type: $op, inputs: [x, w, b], output: y, options: $form.options}
test: {inputs: {x: {uniform: [-3, 5]}}}
