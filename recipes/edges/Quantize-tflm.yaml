# int8 to int32, which only TFLM has, so the build warns. The results pass 16 bits.
matrix: {type: [int32]}
operands:
  x: {type: int8, shape: [5, 31], quant: {scale: 0.25, zero_point: -37}}
  y: {type: $type, quant: {scale: 0.0003, zero_point: 11}}
operations:
  - {type: Quantize, inputs: [x], output: y}
