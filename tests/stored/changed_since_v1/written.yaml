# Relies on each default that format 2 changed.
version: 1
offset_layout: true
every_operand: {type: int16}
operands:
  x: {shape: [1, 4, 4, 4], quant: {scale: 0.001}}
  filter: {type: int8, shape: [4, 1, 1, 2], uniform: [-127, 127], quant: {scale: 0.01}}
  spatial: {type: int8, shape: [1, 2, 2, 4], file: flat.npy, quant: {scale: 0.01}}
  weights: {type: int8, shape: [2, 16], uniform: [-127, 127], quant: {scale: 0.01}}
  bias: {type: int64, shape: [4], constant: 0, quant: {scale: 0.00001}}
  sizes: {type: int32, shape: [2], values: [1, 16]}
  spare: {type: float32, shape: [-1, 2], values: [1, 2]}
  conv: {quant: {scale: 0.001}}
  depthwise: {quant: {scale: 0.001}}
  y: {quant: {scale: 0.01}}
operations:
  - {type: Conv2D, inputs: [x, filter, bias], output: conv, options: {quantized_bias_type: FLOAT32}}
  - {type: DepthwiseConv2D, inputs: [conv, spatial, bias], output: depthwise, options: {dilation_h_factor: 2, dilation_w_factor: 2}}
  - {type: Reshape, inputs: [depthwise, sizes], output: flat}
  - {type: FullyConnected, inputs: [flat, weights, null], output: y}
outputs: [y, spare]
