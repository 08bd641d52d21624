# Everything at once, in every precision: batches, odd channels, groups or a multiplier, an uneven window and a clamp.
id: [$op, combined]
matrix:
  op:
    Conv2D: {type: Conv2D, filter: [18, $form.h, $form.w, $form.group]}
    DepthwiseConv2D: {type: DepthwiseConv2D, filter: [1, $form.h, $form.w, 18]}
  form:
    tall:
      {x: [2, 11, 6, 9], group: 9, h: 4, w: 3,
       options: {padding: SAME, stride_h: 2, dilation_h_factor: 2, dilation_w_factor: 3, activation: RELU6}}
    wide:
      {x: [3, 5, 12, 18], group: 9, h: 2, w: 4,
       options: {stride_h: 2, stride_w: 3, dilation_w_factor: 2, activation: RELU}}
    padded:
      {x: [2, 6, 8, 6], group: 2, h: 3, w: 2,
       options: {padding: SAME, stride_h: 3, stride_w: 2, dilation_h_factor: 2, activation: RELU_N1_TO_1}}
  precision: [float32, float16, int8, uint8, int16, int8-weights, float16-weights]
precision: $precision
operands:
  x: {shape: $form.x}
  filter: {shape: $op.filter, gaussian: [0, 0.2]}
  bias: {shape: [18], uniform: [-0.5, 1.5]}
  y: {quant: {min: -2, max: 7}}
operations:
  - {type: $op.type, inputs: [x, filter, bias], output: y, options: $form.options}
test: {inputs: {x: {uniform: [-3, 5]}}}
