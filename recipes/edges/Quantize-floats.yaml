# Floats to each type, at ranks 0 to 6. Every range passes both ends of the type.
matrix:
  shape: {rank0: [], seven: [7], image: [2, 2, 2, 32], rank6: [3, 1, 3, 1, 5, 29]}
  type:
    int8: {type: int8, quant: {scale: 0.023, zero_point: -37}}
    uint8: {type: uint8, quant: {scale: 0.023, zero_point: 91}}
    int16: {type: int16, quant: {scale: 0.000083}}
operands:
  x: {shape: $shape}
  y: $type
operations:
  - {type: Quantize, inputs: [x], output: y}
test:
  inputs: {x: {uniform: [-3.2, 4.5]}}
