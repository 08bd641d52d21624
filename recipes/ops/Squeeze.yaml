# Drops two of the three axes of size 1.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 4, 1, 3, 1]}
operations:
  - {type: Squeeze, inputs: [x], output: y, options: {squeeze_dims: [0, -1]}}
