# The row of each key that is among the sorted ones, and zeros for the others.
matrix: {precision: [float32, float16, int8, int16]}
precision: $precision
operands:
  wanted: {type: int32, shape: [8]}
  rows: {shape: [4, 3], gaussian: [0, 1]}
operations:
  - {type: HashtableLookup, inputs: [wanted, [1, 2, 5, 7], rows], outputs: [found, hits]}
