# Ties go away from zero before the zero point is added, and values far outside the type saturate without wrapping.
matrix:
  data:
    ties: [-2.375, -1.125, -0.875, -0.625, -0.375, -0.125, 0, 0.125, 0.375, 0.625, 0.875, 1.125, 2.375,
      -0.1249, 0.1249, -0.1251, 0.1251]
    far: [-1e8, -20000, -8200, -70, -40, -30, -9, -1, 0, 2, 11, 30, 40, 70, 8200, 20000, 1e8]
  type:
    int8: {type: int8, quant: {scale: 0.25, zero_point: -37}}
    uint8: {type: uint8, quant: {scale: 0.25, zero_point: 91}}
    int16: {type: int16, quant: {scale: 0.25}}
operands:
  x: {shape: [17]}
  y: $type
operations:
  - {type: Quantize, inputs: [x], output: y}
test:
  inputs: {x: {values: $data}}
