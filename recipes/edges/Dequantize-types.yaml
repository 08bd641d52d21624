# The whole range of each type, at ranks 0 to 6.
matrix:
  shape: {rank0: [], seven: [7], image: [2, 3, 3, 16], rank6: [3, 1, 3, 3, 3, 17]}
  type:
    int8: {name: int8, quant: {scale: 0.023, zero_point: -37}}
    uint8: {name: uint8, quant: {scale: 0.023, zero_point: 191}}
    int16: {name: int16, quant: {scale: 0.00083}}
    float16: {name: float16, quant: null}
operands:
  x: {type: $type.name, shape: $shape, quant: $type.quant}
operations:
  - {type: Dequantize, inputs: [x], output: y}
