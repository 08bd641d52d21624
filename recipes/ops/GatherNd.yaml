# Five rows of three, each at a pair of coordinates.
operands:
  x: {shape: [4, 4, 3]}
  indices: {type: int32, shape: [5, 2]}
operations:
  - {type: GatherNd, inputs: [x, indices], output: y}
