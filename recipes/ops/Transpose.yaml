# From NHWC to NCHW.
operands:
  x: {shape: [2, 4, 5, 3]}
operations:
  - {type: Transpose, inputs: [x, [0, 3, 1, 2]], output: y}
