# An int8 SVDF whose int16 state and whose result both saturate, on both sides: the kernel applies no activation.
operands:
  x: {type: int8, shape: [6, 5], quant: {scale: 0.03, zero_point: -20}}
  weights_feature: {type: int8, shape: [18, 5], uniform: [-127, 127], quant: {scale: 0.004}}
  weights_time: {type: int16, shape: [18, 2], uniform: [-500, 500], quant: {scale: 0.002}}
  bias: {type: int32, shape: [9], uniform: [-4000000, 4000000], quant: {scale: 0.00000012}}
  state: {type: int16, shape: [6, 36], is_variable: true, quant: {scale: 0.00006}}
  y: {quant: {scale: 0.01, zero_point: 11}}
operations:
  - type: SVDF
    inputs: [x, weights_feature, weights_time, bias, state]
    output: y
    options: {rank: 2, activation: RELU}
