# Weights with one scale or four bits, beside a depth multiplier, a dilation, whole vectors and a window of one tap.
matrix:
  form:
    multiplier: {x: [2, 6, 6, 3], w: [1, 3, 2, 9], b: [9], options: {padding: SAME, stride_h: 2, dilation_w_factor: 2}}
    whole-vectors: {x: [1, 5, 5, 16], w: [1, 3, 3, 16], b: [16], options: {activation: RELU}}
    point: {x: [2, 3, 3, 17], w: [1, 1, 1, 34], b: [34], options: {}}
  weights:
    one-scale: {type: null, quant: {per_channel: false}}
    int4: {type: int4, quant: null}
  precision: [int8, int16]
exclude:
  - {weights: int4, precision: int16}
precision: $precision
operands:
  x: {shape: $form.x}
  w: {type: $weights.type, shape: $form.w, gaussian: [0.05, 0.3], quant: $weights.quant}
operations:
  - {type: DepthwiseConv2D, inputs: [x, w, {shape: $form.b, uniform: [0.2, 2]}], output: y, options: $form.options}
test: {inputs: {x: {uniform: [-1, 5]}}}
