# Stacks three matrices along a new middle axis.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  a: {shape: [2, 4]}
  b: {shape: [2, 4]}
  c: {shape: [2, 4]}
operations:
  - {type: Pack, inputs: [a, b, c], output: y, options: {axis: 1}}
