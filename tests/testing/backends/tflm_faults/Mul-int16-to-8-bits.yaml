# TFLM gives garbage for a result of 8 bits.
matrix:
  result:
    int8: {type: int8, quant: {scale: 0.0078125, zero_point: 0}}
    uint8: {type: uint8, quant: {scale: 0.0078125, zero_point: 128}}
operands:
  a: &fraction {type: int16, shape: [7, 33], quant: {scale: 0.000030517578125}}
  b: *fraction
  y: $result
operations:
  - {type: Mul, inputs: [a, b], output: y}
