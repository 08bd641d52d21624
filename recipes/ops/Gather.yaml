# Picks along the middle axis, with a matrix of indices.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 5, 3]}
  indices: {type: int32, shape: [2, 4]}
operations:
  - {type: Gather, inputs: [x, indices], output: y, options: {axis: 1}}
