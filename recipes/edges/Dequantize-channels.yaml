# A scale and a zero point for each channel. One size varies, so TFLM, which takes the first for all, skips these.
matrix:
  axis:
    first: {number: 0, declared: [5, 2, 3, -1], shape: [5, 2, 3, 7]}
    middle_of_cube: {number: 1, declared: [-1, 5, 5], shape: [5, 5, 5]}
    last: {number: 3, declared: [-1, 3, 2, 5], shape: [2, 3, 2, 5]}
  type:
    int8: {name: int8, zero_points: [-30, 5, 40, -90, 17], values: [-128, 127]}
    uint8: {name: uint8, zero_points: [100, 133, 168, 38, 145], values: [0, 255]}
operands:
  x:
    type: $type.name
    shape: $axis.declared
    quant: {scale: [0.03, 0.11, 0.05, 0.4, 0.07], zero_point: $type.zero_points, quantized_dimension: $axis.number}
operations:
  - {type: Dequantize, inputs: [x], output: y}
test: {inputs: {x: {shape: $axis.shape, uniform: $type.values}}}
