# a + b, broadcast, as a TensorFlow op.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  a: {shape: [2, 1, 8]}
  b: {shape: [4, 8]}
operations:
  - {type: Custom, custom_code: AddV2, inputs: [a, b], output: y}
