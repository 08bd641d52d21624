# Weights with one scale or four bits, in the forms that have kernels of their own: 1x1, even depths, groups, dilation.
matrix:
  form:
    point: {x: [2, 3, 3, 17], w: [10, 1, 1, 17], options: {activation: RELU}}
    even-depth: {x: [1, 5, 5, 16], w: [10, 3, 3, 16], options: {stride_h: 2, stride_w: 2}}
    groups: {x: [2, 5, 6, 6], w: [10, 3, 1, 3], options: {padding: SAME, dilation_h_factor: 2}}
  weights:
    one-scale: {type: null, quant: {per_channel: false}}
    int4: {type: int4, quant: null}
  precision: [int8, int16, int8-weights]
exclude:
  - {form: groups, weights: one-scale, precision: int8-weights}
precision: $precision
operands:
  x: {shape: $form.x}
  w: {type: $weights.type, shape: $form.w, gaussian: [0.02, 0.3], quant: $weights.quant}
operations:
  - {type: Conv2D, inputs: [x, w, {shape: [10], uniform: [0.5, 3]}], output: y, options: $form.options}
test: {inputs: {x: {uniform: [-1, 5]}}}
