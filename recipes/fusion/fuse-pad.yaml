# A Pad that adds what SAME would add becomes the convolution's own padding.
matrix:
  layer:
    conv: {type: Conv2D, shape: [3, 3, 3, 2]}
    depthwise: {type: DepthwiseConv2D, shape: [1, 3, 3, 2]}
  form:
    plain: {amounts: [[0, 0], [1, 1], [1, 1], [0, 0]], options: {}}
    strided: {amounts: [[0, 0], [0, 1], [1, 1], [0, 0]], options: {stride_h: 2, stride_w: 2}}
    unread_row: {amounts: [[0, 0], [0, 2], [1, 1], [0, 0]], options: {stride_h: 2, stride_w: 2}}
    dilated: {amounts: [[0, 0], [2, 2], [1, 1], [0, 0]], options: {dilation_h_factor: 2}}
  dtype: [float32, int8]
precision: $dtype
operands:
  x: {shape: [1, 6, 5, 2]}
  w: {shape: $layer.shape, gaussian: [0, 0.5]}
operations:
  - {type: Pad, inputs: [x, $form.amounts], output: padded}
  - {type: $layer.type, inputs: [padded, w], output: y, options: $form.options}
test:
  optimize: {passes: [fuse-pad], leaves: [$layer.type]}
