# Each segment of the table, the ends of uint32, a shift and a product that wrap, and a result that saturates.
matrix:
  form:
    segments: {size: 600, x: {uniform: [65536, 131071]}, bits: 0, scale: 2700}
    small: {size: 40, x: {uniform: [0, 20]}, bits: 0, scale: 1000}
    ends: {size: 8, x: {values: [0, 1, 2, 65535, 65536, 2147483647, 2147483648, 4294967295]}, bits: 0, scale: 1400}
    shift-wraps: {size: 40, x: {uniform: [0, 4294967295]}, bits: 3, scale: 64}
    saturates: {size: 40, x: {uniform: [0, 1200]}, bits: 0, scale: 5000}
    product-wraps: {size: 40, x: {uniform: [0, 4294967295]}, bits: 0, scale: 4000}
operands:
  x: {type: uint32, shape: [$form.size]}
operations:
  - type: SignalFilterBankLog
    inputs: [x]
    output: y
    options: {input_correction_bits: $form.bits, output_scale: $form.scale}
test: {inputs: {x: $form.x}}
