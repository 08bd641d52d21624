# How weights and biases are stored: one scale, four bits in rows of odd length, and 32-bit biases beside int16.
id: [$op, weights]
matrix:
  op:
    Conv2D:
      {type: Conv2D, x: [2, 5, 6, 3], w: [7, 3, 3, 3], inputs: [x, w, b], options: {padding: SAME, stride_w: 2}}
    DepthwiseConv2D:
      {type: DepthwiseConv2D, x: [2, 5, 6, 7], w: [1, 3, 3, 7], inputs: [x, w, b], options: {padding: SAME}}
    TransposeConv:
      {type: TransposeConv, x: [2, 3, 3, 3], w: [7, 3, 3, 3], inputs: [[2, 6, 5, 7], w, x, b],
       options: {padding: SAME, stride_h: 2, stride_w: 2}}
    FullyConnected: {type: FullyConnected, x: [5, 19], w: [7, 19], inputs: [x, w, b], options: {}}
  form:
    one-scale: {type: null, quant: {per_channel: false}, bias: null}
    int4: {type: int4, quant: null, bias: null}
    int4-one-scale: {type: int4, quant: {per_channel: false}, bias: null}
    narrow-bias: {type: null, quant: null, bias: int32}
    narrow-bias-one-scale: {type: null, quant: {per_channel: false}, bias: int32}
  precision: [int8, int16, int8-weights]
exclude:
  - {form: [narrow-bias, narrow-bias-one-scale], precision: [int8, int8-weights]}
  - {op: [DepthwiseConv2D, TransposeConv], form: [narrow-bias, narrow-bias-one-scale]}
  - {op: DepthwiseConv2D, precision: int8-weights}
  - {op: DepthwiseConv2D, form: [int4, int4-one-scale], precision: int16}
  - {op: TransposeConv, form: [int4, int4-one-scale]}
precision: $precision
operands:
  x: {shape: $op.x}
  w: {type: $form.type, shape: $op.w, gaussian: [0.05, 0.3], quant: $form.quant}
  b: {type: $form.bias, shape: [7], uniform: [0.5, 3]}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y, options: $op.options}
test: {inputs: {x: {uniform: [-1, 5]}}}
