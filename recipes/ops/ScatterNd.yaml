# Puts four rows into zeros. The two for row 3 are summed.
operands:
  updates: {shape: [4, 3]}
operations:
  - {type: ScatterNd, inputs: [[[3], [0], [3], [1]], updates, [5, 3]], output: y}
