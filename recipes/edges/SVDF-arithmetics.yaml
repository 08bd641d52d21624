# A state with a zero point: LiteRT passes over it, and TFLM takes it from each value, also from those not yet written.
operands:
  x: {type: int8, shape: [2, 5], quant: {scale: 0.03, zero_point: -20}}
  weights_feature: {type: int8, shape: [6, 5], uniform: [-127, 127], quant: {scale: 0.004}}
  weights_time: {type: int16, shape: [6, 3], uniform: [-500, 500], quant: {scale: 0.002}}
  bias: {type: int32, shape: [6], uniform: [-500000, 500000], quant: {scale: 0.000001}}
  state: {type: int16, shape: [2, 18], is_variable: true, quant: {scale: 0.0005, zero_point: 1000}}
  y: {quant: {scale: 0.03, zero_point: 11}}
operations:
  - {type: SVDF, inputs: [x, weights_feature, weights_time, bias, state], output: y, options: {activation: RELU}}
