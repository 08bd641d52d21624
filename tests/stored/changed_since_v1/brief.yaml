version: 1
offset_layout: true
check: warn
inputs: [x]
outputs: [y, spare]
operands:
  x: {type: int16, shape: [1, 4, 4, 4], quant: {scale: 0.001}}
  filter: {type: int8, shape: [4, 1, 1, 2], values: [28, -109, 105, -88, -26, -95, 18, -55], quant: {scale: 0.01}}
  spatial: {type: int8, shape: [1, 2, 2, 4], values: [-8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7], quant: {scale: 0.01}}
  weights:
    type: int8
    shape: [2, 16]
    values:
      - [113, -69, 97, 109, -92, 126, -126, 37, -74, -83, 91, 104, -51, 39, -93, -23]
      - [-26, 79, -37, 118, 71, -77, 75, -92, -63, -89, -56, -28, 13, 27, -108, -94]
    quant: {scale: 0.01}
  bias: {type: int64, shape: [4], constant: 0, quant: {scale: 1e-05}}
  sizes: {type: int32, shape: [2], values: [1, 16]}
  spare: {shape: [-1, 2], values: [1, 2]}
  conv: {quant: {scale: 0.001}}
  depthwise: {quant: {scale: 0.001}}
  y: {quant: {scale: 0.01}}
operations:
  - {type: Conv2D, inputs: [x, filter, bias], output: conv, options: {padding: VALID, quantized_bias_type: float32}}
  - {type: DepthwiseConv2D, inputs: [conv, spatial, bias], output: depthwise, options: {padding: VALID, dilation_w_factor: 2, dilation_h_factor: 2}}
  - {type: Reshape, inputs: [depthwise, sizes], output: flat}
  - {type: FullyConnected, inputs: [flat, weights, null], output: y}
