# From NHWC to NCHW.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 4, 5, 3]}
operations:
  - {type: Transpose, inputs: [x, [0, 3, 1, 2]], output: y}
