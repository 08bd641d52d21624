# One scale, and zero points 128 apart or equal. Kernels then only flip the top bit, copy, or clamp.
matrix:
  form:
    int8_to_uint8: {x: int8, from: -37, y: uint8, to: 91}
    uint8_to_int8: {x: uint8, from: 150, y: int8, to: 22}
    image: {x: uint8, from: 0, y: int8, to: -128}
    copy: {x: int8, from: -37, y: int8, to: -37}
    same_zero_point: {x: uint8, from: 60, y: int8, to: 60}
  shape: {odd: [1, 9, 11, 3], rank5: [2, 1, 2, 2, 32]}
operands:
  x: {type: $form.x, shape: $shape, quant: {scale: 0.02, zero_point: $form.from}}
  y: {type: $form.y, quant: {scale: 0.02, zero_point: $form.to}}
operations:
  - {type: Quantize, inputs: [x], output: y}
