# In int16, LiteRT interpolates a table, which is coarse where the curve is steep. TFLM computes in fixed point.
matrix: {precision: [int16]}
precision: $precision
operands:
  x: {shape: [9, 31]}
operations:
  - {type: Rsqrt, inputs: [x], output: y}
test:
  inputs: {x: {uniform: [0.1, 8]}}
