# Rounds to the nearest whole number, and ties to the even one.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Round, inputs: [x], output: y}
