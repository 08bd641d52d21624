# A TransposeConv would fix the shape of the result, which follows that of the input.
matrix:
  case:
    varying_batch: [-1, 4, 6, 3]
    varying_image: [1, -1, -1, 3]
operands:
  x: {shape: [1, 4, 6, 3], shape_signature: $case}
  filter: {shape: [2, 2, 2, 3], gaussian: [0, 0.3]}
operations:
  - type: Convolution2DTransposeBias
    inputs: [x, filter, [0.5, -1]]
    output: y
    options: {padding: SAME, stride_h: 2, stride_w: 2}
test:
  optimize: {passes: [custom-to-builtin], leaves: unchanged}
