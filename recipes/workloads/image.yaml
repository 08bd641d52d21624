# Layers over two images of height 6, width 8 and 3 channels. In NCHW, the layer is built between two Transposes.
matrix:
  layer:
    Conv2D:
      type: Conv2D
      inputs: [x, {shape: [4, 3, 2, 3], gaussian: [0, 0.3]}, [0.5, 0, -0.5, 1]]
      options: {stride_h: 1, stride_w: 2, padding: VALID}
    # A 3x3 filter at every pixel: backends often have a kernel for just this.
    DirectConv2D:
      type: Conv2D
      inputs: [x, {shape: [2, 3, 3, 3], gaussian: [0, 0.3]}, [0.5, -1]]
      options: {padding: SAME}
    DepthwiseConv2D:
      type: DepthwiseConv2D
      inputs: [x, {shape: [1, 3, 3, 6], gaussian: [0, 0.3]}, [0.5, 0, -0.5, 1, 2, -1]]
      options: {stride_h: 2, stride_w: 1, padding: SAME}
    BatchNorm:
      type: BatchNorm
      inputs: [x, [2, -1, 0.5], [1, 0, -1], [0.5, 1, -2], [4, 0.25, 1]]
      options: {epsilon: 0.05}
    AveragePool2D: &pool
      type: AveragePool2D
      inputs: [x]
      options: {filter_height: 3, filter_width: 2, stride_h: 3, stride_w: 2, padding: VALID}
    MaxPool2D: {<<: *pool, type: MaxPool2D}
    LocalResponseNormalization:
      type: LocalResponseNormalization
      inputs: [x]
      options: {radius: 1, bias: 2, alpha: 0.5, beta: 0.75}
    L2Normalize: {type: L2Normalize, inputs: [x], options: {}}
    ResizeBilinear: {type: ResizeBilinear, inputs: [x, [9, 5]], options: {half_pixel_centers: true}}
    SpaceToDepth: {type: SpaceToDepth, inputs: [x], options: {block_size: 2}}
  precision: [float32, float16, int8, uint8, int16]
  layout:
    NHWC: {name: NHWC, shape: [2, 6, 8, 3]}
    NCHW: {name: NCHW, shape: [2, 3, 6, 8]}
exclude:
  - {layer: LocalResponseNormalization, precision: [int8, uint8, int16]}
  - {layer: [L2Normalize, SpaceToDepth], precision: int16}
precision: $precision
operands:
  x: {shape: $layout.shape}
operations:
  - {type: $layer.type, inputs: $layer.inputs, output: y, options: $layer.options, layout: $layout.name}
test:
  inputs: {x: {uniform: [-2, 2]}}
