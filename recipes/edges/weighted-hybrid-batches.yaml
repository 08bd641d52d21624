# Hybrid kernels quantize each batch on its own: here one is large, one small, one all zero and two of one sign.
id: [$op, hybrid-batches]
x-bias: &bias [0.5, -0.25, 1, 0.75, -1, 0.125]
matrix:
  op: [Conv2D, DepthwiseConv2D, TransposeConv, FullyConnected, BatchMatMul]
  form:
    channels: {x: &images [5, 1, 2, 2], w: [6, 1, 2, 2], inputs: [x, w, *bias], options: {padding: SAME}}
    taps: {x: *images, w: [1, 1, 2, 6], inputs: [x, w, *bias], options: {padding: SAME}}
    overlaps: {x: *images, w: [6, 2, 2, 2], inputs: [[5, 2, 3, 6], w, x, *bias], options: {}}
    symmetric-rows: {x: [5, 4], w: [6, 4], inputs: [x, w, *bias], options: {}}
    asymmetric-rows:
      {x: [5, 4], w: [6, 4], inputs: [x, w, *bias], options: {asymmetric_quantize_inputs: true}}
    symmetric-matrices: {x: [5, 1, 4], w: [5, 4, 6], inputs: [x, w], options: {}}
    asymmetric-matrices:
      {x: [5, 1, 4], w: [5, 4, 6], inputs: [x, w], options: {asymmetric_quantize_inputs: true}}
  precision: [int8-weights]
exclude:  # each form belongs to one op
  - {op: [DepthwiseConv2D, TransposeConv, FullyConnected, BatchMatMul], form: [channels]}
  - {op: [Conv2D, TransposeConv, FullyConnected, BatchMatMul], form: [taps]}
  - {op: [Conv2D, DepthwiseConv2D, FullyConnected, BatchMatMul], form: [overlaps]}
  - {op: [Conv2D, DepthwiseConv2D, TransposeConv, BatchMatMul], form: [symmetric-rows, asymmetric-rows]}
  - {op: [Conv2D, DepthwiseConv2D, TransposeConv, FullyConnected], form: [symmetric-matrices, asymmetric-matrices]}
precision: $precision
operands:
  x: {shape: $form.x}
  w: {shape: $form.w, gaussian: [0.1, 0.4]}
operations:
  - {type: $op, inputs: $form.inputs, output: y, options: $form.options}
test:
  inputs:
    x:
      values: [0.9, -0.31, 0.47, 0.13,  -19.3, 7.1, 11.7, -3.3,  0, 0, 0, 0,
               2.3, 5.9, 4.1, 3.7,  -1.7, -8.3, -2.9, -6.1]
