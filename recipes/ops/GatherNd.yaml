# Five rows of three, each at a pair of coordinates.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 4, 3]}
  indices: {type: int32, shape: [5, 2]}
operations:
  - {type: GatherNd, inputs: [x, indices], output: y}
