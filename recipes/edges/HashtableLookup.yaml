# The first key, the last and negative ones are found; misses lie below, between and above the keys.
matrix:
  rows: {values: [5], rows-of-17: [5, 17], rank3: [5, 2, 3]}
  precision: [float32, int8, int16]
exclude:
  - {rows: [values, rank3], precision: int16}
precision: $precision
operands:
  wanted: {type: int32, shape: [9]}
  rows: {shape: $rows}
operations:
  - {type: HashtableLookup, inputs: [wanted, [-300, -1, 2, 7, 70000], rows], outputs: [found, hits]}
test:
  inputs: {wanted: {values: [70000, -301, 2, 3, -300, 70001, -1, 7, 2]}}
