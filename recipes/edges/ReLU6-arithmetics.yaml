# LiteRT rescales to the result, and TFLM keeps the steps of the input.
matrix:
  type:
    int8: {name: int8, x: {scale: 0.05, zero_point: -50}, y: {scale: 0.033, zero_point: -90}}
    int16: {name: int16, x: {scale: 0.00027}, y: {scale: 0.00021}}
operands:
  x: {type: $type.name, shape: [9, 31], quant: $type.x}
  y: {quant: $type.y}
operations:
  - {type: ReLU6, inputs: [x], output: y}
