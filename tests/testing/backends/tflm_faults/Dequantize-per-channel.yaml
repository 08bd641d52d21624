# TFLM takes the first scale and zero point for every channel.
matrix:
  axis:
    first: {number: 0, shape: [5, 2, 3, 7]}
    middle_of_cube: {number: 1, shape: [5, 5, 5]}
    last: {number: 3, shape: [2, 3, 2, 5]}
  type:
    int8: {name: int8, zero_points: [-30, 5, 40, -90, 17]}
    uint8: {name: uint8, zero_points: [100, 133, 168, 38, 145]}
operands:
  x:
    type: $type.name
    shape: $axis.shape
    quant: {scale: [0.03, 0.11, 0.05, 0.4, 0.07], zero_point: $type.zero_points, quantized_dimension: $axis.number}
operations:
  - {type: Dequantize, inputs: [x], output: y}
