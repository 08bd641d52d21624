# MediaPipe's Convolution2DTransposeBias becomes a TransposeConv, with the shape that MediaPipe works out.
matrix:
  case:
    tiles:     {x: [1, 4, 6, 3], h: 2, w: 2, options: {padding: SAME, stride_h: 2, stride_w: 2}}
    odd_image: {x: [2, 3, 5, 3], h: 4, w: 5, options: {padding: SAME, stride_h: 2, stride_w: 3}}
    gaps:      {x: [1, 3, 4, 3], h: 2, w: 1, options: {padding: SAME, stride_h: 3, stride_w: 2}}
    valid:     {x: [1, 3, 4, 3], h: 3, w: 2, options: {padding: VALID, stride_h: 2, stride_w: 1}}
operands:
  x: {shape: $case.x}
  filter: {shape: [2, $case.h, $case.w, 3], gaussian: [0, 0.3]}
operations:
  - {type: Convolution2DTransposeBias, inputs: [x, filter, [0.5, -1]], output: y, options: $case.options}
test:
  optimize: {passes: [custom-to-builtin], leaves: [TransposeConv]}
