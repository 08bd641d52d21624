# LiteRT works out the multipliers in float32 and TFLM in float64. For these scales, one differs in its last bit.
matrix: {type: [int8]}
operands:
  x: {type: $type, shape: [33, 47], quant: {scale: 0.0452, zero_point: -20}}
  y: {quant: {scale: 0.0407, zero_point: -100}}
operations:
  - {type: HardSwish, inputs: [x], output: y}
