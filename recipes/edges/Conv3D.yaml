# Windows, strides and dilations that differ on all three axes, with odd channels, batches, clamps and no bias.
x-bias: &bias [1, -1, 2]
matrix:
  form:  # strides s and dilations d, along the depth, height and width
    plain: &plain {x: [1, 4, 5, 4, 2], filter: [3, 3, 3, 2, 3], bias: *bias, clamp: NONE,
                   sd: 1, sh: 1, sw: 1, dd: 1, dh: 1, dw: 1}
    point: {<<: *plain, x: [2, 2, 3, 4, 17], filter: [1, 1, 1, 17, 9], bias: {shape: [9], uniform: [-2, 2]}}
    even: {<<: *plain, x: [1, 5, 4, 6, 1], filter: [4, 2, 2, 1, 1], bias: [0.5]}
    deep: {<<: *plain, x: [1, 3, 3, 3, 33], filter: [2, 3, 1, 33, 17], bias: null}
    strided: {<<: *plain, x: [2, 8, 6, 5, 3], filter: [2, 3, 4, 3, 3], sd: 3, sh: 2, clamp: RELU}
    strided-across: {<<: *plain, x: [1, 6, 4, 9, 3], filter: [3, 1, 2, 3, 3], sd: 2, sw: 3}
    point-strided: {<<: *plain, x: [1, 4, 5, 6, 3], filter: [1, 1, 1, 3, 3], sd: 2, sh: 3, sw: 2}
    dilated: {<<: *plain, x: [2, 6, 6, 4, 2], filter: [2, 3, 2, 2, 3], dd: 3, dh: 2, clamp: RELU6}
    dilated-strided: {<<: *plain, x: [2, 7, 5, 8, 2], filter: [3, 2, 2, 2, 3], dd: 2, dw: 3, sd: 2, sh: 2, sw: 2}
    clamped: {<<: *plain, filter: [2, 1, 1, 2, 3], bias: null, clamp: RELU_N1_TO_1}
    oversized: {<<: *plain, x: [3, 1, 3, 2, 2], filter: [3, 8, 5, 2, 3]}
  padding: [SAME, VALID]
  precision: [float32, float16, float16-weights]
exclude:
  - {form: oversized, padding: VALID}
  - {padding: VALID, precision: [float16, float16-weights]}
  - {form: [plain, point, even, deep, strided-across, point-strided, dilated, clamped, oversized],
     precision: [float16, float16-weights]}
precision: $precision
operands:
  x: {shape: $form.x}
operations:
  - type: Conv3D
    inputs: [x, {shape: $form.filter, gaussian: [0, 0.2]}, $form.bias]
    output: y
    options: {padding: $padding, activation: $form.clamp, stride_d: $form.sd, stride_h: $form.sh, stride_w: $form.sw,
              dilation_d_factor: $form.dd, dilation_h_factor: $form.dh, dilation_w_factor: $form.dw}
