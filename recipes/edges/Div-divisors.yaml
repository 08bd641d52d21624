# Quantized divisors of either sign and of both, and quotients that saturate. Divisors near zero overflow the kernels.
matrix:
  form:
    negative: {shape: [13, 21], b: {uniform: [-4, -2.2]}, y: null}
    both_signs: {shape: [7, 1, 1], b: {values: [-2.4, 3, 2.6, -3.1, 2.9, -2.5, 2.7]}, y: null}
    saturating: {shape: [13, 21], b: {uniform: [1.5, 4]}, y: {min: -0.8, max: 1.3}}
    saturating_stretched: {shape: [21], b: {uniform: [-4, -1.5]}, y: {min: -1.3, max: 0.8}}
  precision: [int8, uint8, int16]
precision: $precision
operands:
  a: {shape: [13, 21], quant: {min: -3.5, max: 5}}
  b: {shape: $form.shape}
  y: {quant: $form.y}
operations:
  - {type: Div, inputs: [a, b], output: y}
test:
  inputs: {b: $form.b}
