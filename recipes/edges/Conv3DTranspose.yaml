# Windows that overlap or leave gaps, with strides and dilations that differ on all three axes, clamps and no bias.
x-bias: &bias [1, -1, 2]
matrix:
  form:
    plain: &plain {x: [2, 2, 3, 4, 2], filter: [3, 3, 3, 3, 2], y: [2, 4, 5, 6, 3], bias: *bias, options: {}}
    even: {<<: *plain, filter: [2, 4, 2, 3, 2], y: [2, 2, 3, 4, 3], options: {padding: SAME}}
    doubling:
      {<<: *plain, y: [2, 4, 5, 8, 3], options: {padding: SAME, stride_d: 2, stride_h: 2, stride_w: 2}}
    unequal-same: {<<: *plain, filter: [5, 4, 2, 3, 2], y: [2, 6, 6, 4, 3],
                   options: {padding: SAME, stride_d: 3, stride_h: 2, activation: RELU6}}
    unequal-valid: {<<: *plain, filter: [3, 2, 4, 3, 2], y: [2, 6, 4, 13, 3],
                    options: {stride_d: 2, stride_w: 3, activation: RELU}}
    gaps: {<<: *plain, filter: [1, 2, 1, 3, 2], y: [2, 3, 8, 4, 3], options: {stride_d: 2, stride_h: 3}}
    dilated-valid: {<<: *plain, filter: [2, 3, 2, 3, 2], y: [2, 5, 7, 5, 3],
                    options: {dilation_d_factor: 3, dilation_h_factor: 2}}
    dilated-same: {<<: *plain, filter: [2, 3, 2, 3, 2], y: [2, 4, 3, 8, 3],
                   options: {padding: SAME, stride_d: 2, stride_w: 2, dilation_d_factor: 2, dilation_w_factor: 3}}
    clamped: {<<: *plain, filter: [2, 1, 1, 3, 2], y: [2, 3, 3, 4, 3], bias: null, options: {activation: RELU_N1_TO_1}}
    point: {<<: *plain, x: [1, 2, 3, 2, 33], filter: [1, 1, 1, 17, 33], y: [1, 2, 3, 2, 17], bias: null}
    one-voxel: {<<: *plain, x: [3, 1, 1, 1, 9], filter: [2, 3, 4, 9, 9], y: [3, 2, 3, 4, 9],
                bias: {shape: [9], uniform: [-2, 2]}}
    oversized: {x: [1, 2, 3, 2, 1], filter: [6, 7, 5, 1, 1], y: [1, 2, 3, 2, 1], bias: [0.5], options: {padding: SAME}}
  precision: [float32, float16, float16-weights]
exclude:
  - {form: [plain, even, doubling, unequal-valid, gaps, dilated-valid, clamped, point, one-voxel, oversized],
     precision: [float16, float16-weights]}
precision: $precision
operands:
  x: {shape: $form.x}
operations:
  - type: Conv3DTranspose
    inputs: [$form.y, {shape: $form.filter, gaussian: [0, 0.2]}, x, $form.bias]
    output: y
    options: $form.options
