# The smallest element along the last axis.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ReduceMin, inputs: [x, [-1]], output: y, options: {keep_dims: true}}
