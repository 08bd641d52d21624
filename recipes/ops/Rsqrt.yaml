# 1 / sqrt(x). Seeded inputs are positive.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Rsqrt, inputs: [x], output: y}
