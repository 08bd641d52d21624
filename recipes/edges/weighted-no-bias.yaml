# A bias that is null or not listed. The input's zero point must still be taken out, and the clamp still applies.
id: [$op, no-bias]
matrix:
  op: [FullyConnected, DepthwiseConv2D, TransposeConv]
  form:
    null-rows: {x: [5, 9], w: [7, 9], inputs: [x, w, null], options: {}}
    unlisted-rows: {x: [2, 3, 9], w: [7, 9], inputs: [x, w], options: {activation: RELU6}}
    unlisted-taps: {x: [2, 4, 5, 3], w: [1, 3, 3, 6], inputs: [x, w], options: {padding: SAME}}
    unlisted-overlaps:
      {x: [2, 3, 2, 3], w: [5, 2, 3, 3], inputs: [[2, 4, 5, 5], w, x], options: {stride_w: 2}}
    null-overlaps:
      {x: [1, 3, 3, 4], w: [5, 3, 3, 4], inputs: [[1, 6, 6, 5], w, x, null],
       options: {padding: SAME, stride_h: 2, stride_w: 2, activation: RELU6}}
  precision: [float32, int8, uint8, int16, int8-weights]
exclude:  # each form belongs to one op
  - {op: [DepthwiseConv2D, TransposeConv], form: [null-rows, unlisted-rows]}
  - {op: [FullyConnected, TransposeConv], form: [unlisted-taps]}
  - {op: [FullyConnected, DepthwiseConv2D], form: [unlisted-overlaps, null-overlaps]}
precision: $precision
operands:
  x: {shape: $form.x}
  w: {shape: $form.w, gaussian: [0.15, 0.4]}
  y: {quant: {min: -6, max: 12}}
operations:
  - {type: $op, inputs: $form.inputs, output: y, options: $form.options}
test: {inputs: {x: {uniform: [-1, 5]}}}
