# Puts four rows into zeros. The two for row 3 are summed.
matrix: {precision: [float32, float16, int8]}
precision: $precision
operands:
  updates: {shape: [4, 3]}
operations:
  - {type: ScatterNd, inputs: [[[3], [0], [3], [1]], updates, [5, 3]], output: y}
test:
  inputs: {updates: {uniform: [-4, 4]}}  # a sum of stored values wraps if it leaves the calibrated range
