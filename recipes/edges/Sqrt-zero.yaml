# Zero, of which x * rsqrt(x) makes NaN, and perfect squares.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [9]}
operations:
  - {type: Sqrt, inputs: [x], output: y}
test:
  inputs: {x: {values: [0, 0.25, 1, 2, 4, 9, 16, 0.0625, 0]}}
