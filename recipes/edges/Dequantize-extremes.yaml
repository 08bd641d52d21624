# Zero points at the ends, where a difference needs nine bits, and the largest, smallest and subnormal float16.
matrix:
  form:
    lowest_int8: {x: {type: int8, shape: [93], quant: {scale: 0.02, zero_point: -128}}, data: {uniform: [-128, 127]}}
    highest_int8: {x: {type: int8, shape: [93], quant: {scale: 300, zero_point: 127}}, data: {uniform: [-128, 127]}}
    lowest_uint8: {x: {type: uint8, shape: [93], quant: {scale: 0.004}}, data: {uniform: [0, 255]}}
    large_float16: {x: {type: float16, shape: [5]}, data: {values: [65504, -65504, 32768, 2049, 0]}}
    tiny_float16: {x: {type: float16, shape: [7]}, data: {values: [6e-8, -6e-8, 1e-6, 3e-5, -6e-5, 6.2e-5, 0]}}
operands:
  x: $form.x
operations:
  - {type: Dequantize, inputs: [x], output: y}
test:
  inputs: {x: $form.data}
