# The sum over the first and the last axis.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Sum, inputs: [x, [0, -1]], output: y}
