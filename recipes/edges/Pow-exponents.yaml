# The constant exponents that kernels special-case, and negative bases under whole ones.
matrix:
  form:
    square: {exponent: 2, base: [-5, 3]}
    cube: {exponent: 3, base: [-5, 3]}
    first: {exponent: 1, base: [-5, 3]}
    reciprocal: {exponent: -1, base: [-5, -0.1]}
    root: {exponent: 0.5, base: [0, 9]}
    inverse_root: {exponent: -0.5, base: [0.1, 9]}
    fraction: {exponent: 2.5, base: [0, 4]}
    whole_numbers: {exponent: [-3, -2, -1, 0, 1, 2, 3, 4, 5], base: [-2, -0.5]}
  precision: [float32]
precision: $precision
operands:
  x: {shape: [5, 9]}
operations:
  - {type: Pow, inputs: [x, $form.exponent], output: y}
test:
  inputs: {x: {uniform: $form.base}}
