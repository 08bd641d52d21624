# Images of one pixel, row or column, images that pass the edge of a tile, and many batches; all after a ReLU6.
id: [$op, images]
matrix:
  op:
    Conv2D: {type: Conv2D, filter: [4, $image.h, $image.w, 2]}
    DepthwiseConv2D: {type: DepthwiseConv2D, filter: [1, $image.h, $image.w, 4]}
  image:
    pixels: {x: [9, 1, 1, 2], h: 3, w: 3, options: {padding: SAME}}
    pixels-point: {x: [17, 1, 1, 2], h: 1, w: 1, options: {}}
    long-row: {x: [1, 1, 261, 2], h: 1, w: 5, options: {padding: SAME, dilation_w_factor: 2}}
    row-halving: {x: [1, 1, 32, 2], h: 1, w: 3, options: {padding: SAME, stride_w: 2}}
    row-thirds: {x: [2, 1, 25, 2], h: 1, w: 6, options: {padding: SAME, stride_w: 3}}
    row-valid: {x: [2, 1, 26, 2], h: 1, w: 4, options: {stride_w: 2}}
    column-halving: {x: [2, 21, 1, 2], h: 5, w: 1, options: {padding: SAME, stride_h: 2}}
    column-dilated: {x: [1, 20, 1, 2], h: 3, w: 1, options: {dilation_h_factor: 4}}
    long-column: {x: [1, 259, 1, 2], h: 3, w: 3, options: {padding: SAME}}
    tiles: {x: [1, 33, 35, 2], h: 3, w: 3, options: {padding: SAME}}
    stem: {x: [1, 18, 34, 2], h: 7, w: 7, options: {padding: SAME, stride_h: 2, stride_w: 2}}
    patches: {x: [2, 16, 24, 2], h: 8, w: 8, options: {stride_h: 8, stride_w: 8}}
  precision: [float32, int8, uint8, int16]
exclude:
  - {image: [pixels-point, long-column, stem, patches], precision: [uint8, int16]}
  - {image: [row-thirds, row-valid, column-dilated], precision: uint8}
precision: $precision
operands:
  x: {shape: $image.x, quant: {min: 0, max: 6}}
operations:
  - type: $op.type
    inputs: [x, {shape: $op.filter, gaussian: [0, 0.3]}, [3, -1, 2, 4.5]]
    output: y
    options: $image.options
test: {inputs: {x: {uniform: [0, 6]}}}
