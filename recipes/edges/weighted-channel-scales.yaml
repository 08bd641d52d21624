# Stored weights whose channels have scales that lie far apart, so each has its own shift, with thousands of results:
# a multiplier that has lost its low bits changes some of them.
id: [$op, channel-scales]
x-bias: &bias {shape: [9], uniform: [-9000, 9000]}
matrix:
  op:
    Conv2D: {type: Conv2D, x: [2, 17, 17, 2], w: [9, 2, 2, 2], inputs: [x, w, *bias]}
    DepthwiseConv2D: {type: DepthwiseConv2D, x: [2, 18, 18, 3], w: [1, 3, 3, 9], inputs: [x, w, *bias]}
    TransposeConv: {type: TransposeConv, x: [2, 15, 15, 2], w: [9, 2, 2, 2], inputs: [[2, 16, 16, 9], w, x, *bias]}
    FullyConnected: {type: FullyConnected, x: [512, 8], w: [9, 8], inputs: [x, w, *bias]}
  form:
    int8: {type: int8, x: {scale: 0.031, zero_point: -37}, y: {scale: 0.083, zero_point: 21}}
    centred: {type: int8, x: {scale: 0.029}, y: {scale: 0.071}}
    int16: {type: int16, x: {scale: 0.00013}, y: {scale: 0.00037}}
operands:
  x: {type: $form.type, shape: $op.x, quant: $form.x}
  w:
    type: int8
    shape: $op.w
    uniform: [-127, 127]
    quant: {scale: [0.0041, 0.0007, 0.019, 0.0023, 0.00000001, 0.0083, 0.0013, 0.0059, 0.011]}
  y: {quant: $form.y}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y}
