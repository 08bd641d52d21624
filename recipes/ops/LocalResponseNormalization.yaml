# x / (bias + alpha * s)^beta, where s sums the squares of the nearby channels.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [1, 3, 3, 8]}
operations:
  - type: LocalResponseNormalization
    inputs: [x]
    output: y
    options: {radius: 2, bias: 2, alpha: 0.1, beta: 0.75}
