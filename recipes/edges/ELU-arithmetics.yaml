# LiteRT's table holds expm1(x), and TFLM's exp(x) - 1, which in float32 has steps of 6e-8.
matrix: {type: [int8]}
operands:
  x: {type: $type, shape: [9, 31], quant: &tiny {scale: 1e-8, zero_point: 40}}
  y: {quant: *tiny}
operations:
  - {type: ELU, inputs: [x], output: y}
