# Windows from none to wider than the channels, with the betas that kernels special-case and a general one.
matrix:
  window:
    none: {radius: 0, shape: [1, 2, 3, 4]}
    narrow: {radius: 1, shape: [2, 2, 3, 8]}
    usual: {radius: 2, shape: [2, 3, 2, 17]}
    oversized: {radius: 5, shape: [1, 2, 3, 3]}
    one_channel: {radius: 2, shape: [2, 3, 2, 1]}
    long: {radius: 9, shape: [1, 1, 2, 259]}
  form:
    root: {bias: 1, alpha: 1, beta: 0.5}
    alexnet: {bias: 2, alpha: 0.02, beta: 0.75}
    reciprocal: {bias: 0.5, alpha: 0.3, beta: 1}
    general: {bias: 9, alpha: 4, beta: 1.3}
  precision: [float32, float16]
exclude:
  - {window: [none, one_channel, long], form: [root, reciprocal]}
  - {window: [none, narrow, oversized, one_channel, long], precision: float16}
precision: $precision
operands:
  x: {shape: $window.shape}
operations:
  - type: LocalResponseNormalization
    inputs: [x]
    output: y
    options: {radius: $window.radius, bias: $form.bias, alpha: $form.alpha, beta: $form.beta}
test:
  inputs: {x: {uniform: [-3, 5]}}
