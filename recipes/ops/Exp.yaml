# e to the power of x.
matrix: {precision: [float32, float16, int8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Exp, inputs: [x], output: y}
test:
  inputs: {x: {uniform: [-3, 2]}}
