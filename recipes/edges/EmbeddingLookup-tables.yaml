# Rows of odd widths, of one value and of rank 2, and more rows than eight bits can count.
matrix:
  form:
    width-33: {ids: [12], table: [7, 33]}
    600-rows: {ids: [20], table: [600, 1]}
    rank3: {ids: [9], table: [5, 3, 8]}
  precision: [float32, int8, int8-weights, uint8, int16, float16, float16-weights]
exclude:
  - {form: [600-rows, rank3], precision: [uint8, int16, float16, float16-weights]}
precision: $precision
operands:
  ids: {type: int32, shape: $form.ids}
  table: {shape: $form.table, uniform: [-1, 5]}
operations:
  - {type: EmbeddingLookup, inputs: [ids, table], output: y}
