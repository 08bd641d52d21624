# The weighted mean of the rows in each of three bags, which hold two ids, none and three.
matrix: {precision: [float32, float16, float16-weights]}
precision: $precision
operands:
  ids: {type: int32, shape: [5]}
  places: {type: int32, values: [[0, 0], [0, 1], [2, 0], [2, 1], [2, 2]]}
  weights: {shape: [5]}
  table: {shape: [10, 4], gaussian: [0, 1]}
operations:
  - {type: EmbeddingLookupSparse, inputs: [ids, places, [3, 3], weights, table], output: y, options: {combiner: MEAN}}
