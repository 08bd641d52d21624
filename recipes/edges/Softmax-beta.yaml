# Betas below and above 1, on short and on longer rows.
matrix:
  beta:
    small: {value: 0.1, x: [-12, 30]}
    near_one: {value: 0.85, x: [-5, 2]}
    large: {value: 6, x: [-0.2, 0.7]}
    negative: {value: -1.5, x: [-1, 3]}
  shape: {short: [2, 7, 4], longer: [9, 19]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {beta: negative, precision: [int8, uint8, int16, float16]}
  - {shape: short, precision: [uint8, float16]}
precision: $precision
operands:
  x: {shape: $shape}
operations:
  - {type: Softmax, inputs: [x], output: y, options: {beta: $beta.value}}
test:
  inputs: {x: {uniform: $beta.x}}
