# x, held between -1 and 1.
matrix: {precision: [float32, float16, int8, uint8]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: ReLUN1To1, inputs: [x], output: y}
test:
  inputs: {x: {uniform: [-2, 2]}}
