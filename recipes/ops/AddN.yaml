# The sum of three tensors of one shape.
matrix: {precision: [float32, float16, int8]}
precision: $precision
operands:
  a: {shape: [4, 8]}
  b: {shape: [4, 8]}
  c: {shape: [4, 8]}
operations:
  - {type: AddN, inputs: [a, b, c], output: y}
