# Indices of ranks 0 to 2, one value for all or one for each, and a default that is not zero.
matrix:
  form:
    one-index: {indices: 3, shape: [9], values: [], sorted: true}
    vector: {indices: [0, 2, 256, 299], shape: [300], values: [4], sorted: true}
    one-value: {indices: [[0, 4], [1, 0], [2, 3]], shape: [3, 5], values: [], sorted: true}
    rank4-unsorted-int64:
      indices: {type: int64, values: [[1, 2, 3, 4], [0, 1, 0, 2], [1, 0, 2, 0]]}
      shape: {type: int64, values: [2, 3, 4, 5]}
      values: [3]
      sorted: false
  precision: [float32, int8, uint8]
exclude:
  - {form: [one-index, vector], precision: uint8}
precision: $precision
operands:
  values: {shape: $form.values, quant: {min: -2, max: 7}}
operations:
  - type: SparseToDense
    inputs: [$form.indices, $form.shape, values, -1.25]
    output: y
    options: {validate_indices: $form.sorted}
