# Each combiner, over bags of no id, one and several, whose weights do not add up to 1.
matrix:
  combiner: [SUM, MEAN, SQRTN]
  form:
    bags: {places: [[1, 0], [1, 1], [1, 2], [2, 0], [4, 0], [4, 2]], dense: [5, 3], table: [8, 17]}
    rank3:
      places: [[0, 0, 0], [0, 2, 0], [0, 2, 1], [1, 0, 1], [1, 1, 0], [1, 1, 1]]
      dense: [2, 3, 2]
      table: [8, 2, 3]
  precision: [float32]
precision: $precision
operands:
  ids: {type: int32, shape: [6]}
  weights: {shape: [6]}
  table: {shape: $form.table, gaussian: [0, 1]}
operations:
  - type: EmbeddingLookupSparse
    inputs: [ids, $form.places, $form.dense, weights, table]
    output: y
    options: {combiner: $combiner}
test:
  inputs: {weights: {values: [0.5, 3, -1.25, 2, 0.75, 4]}}
