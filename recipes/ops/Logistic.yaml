# 1 / (1 + exp(-x)).
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Logistic, inputs: [x], output: y}
