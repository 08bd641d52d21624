# The error function, as a TensorFlow op.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Custom, custom_code: Erf, inputs: [x], output: y}
