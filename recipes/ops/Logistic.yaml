# 1 / (1 + exp(-x)).
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Logistic, inputs: [x], output: y}
