# Each axis and `batch_dims`, counted from both ends, with indices of ranks 0 to 3 and of every type.
matrix:
  form:
    rows: {shape: [7, 33], indices: [12], index: int32, options: {axis: 0}}
    middle: {shape: [2, 5, 9], indices: [3, 4], index: int32, options: {axis: 1}}
    last: {shape: [2, 2, 3, 9], indices: [17], index: int32, options: {axis: -1}}
    scalar-index: {shape: [3, 9, 4], indices: [], index: int32, options: {axis: -2}}
    vector-of-600: {shape: [600], indices: [2, 3, 7], index: int32, options: {axis: 0}}
    int64-indices: {shape: [3, 6, 2], indices: [9], index: int64, options: {axis: 1}}
    int16-indices: {shape: [300, 2], indices: [40], index: int16, options: {axis: 0}}
    batched: {shape: [3, 5, 4], indices: [3, 6], index: int32, options: {axis: 1, batch_dims: 1}}
    batched-later-axis: {shape: [2, 3, 5, 2], indices: [2, 4], index: int32, options: {axis: 2, batch_dims: 1}}
    two-batch-axes: {shape: [2, 3, 7], indices: [2, 3, 4], index: int32, options: {axis: -1, batch_dims: 2}}
    negative-batch-dims: {shape: [3, 2, 5], indices: [3, 2, 4], index: int32, options: {axis: 2, batch_dims: -2}}
    one-for-each-batch: {shape: [6, 5, 3], indices: [6], index: int32, options: {axis: 1, batch_dims: 1}}
    rank5: {shape: [2, 2, 3, 5, 2], indices: [2, 3], index: int32, options: {axis: 3}}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - form: [scalar-index, vector-of-600, int64-indices, int16-indices, batched, two-batch-axes, negative-batch-dims,
           one-for-each-batch, rank5]
    precision: [uint8, int16, float16]
  - {form: [middle, last], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
  indices: {type: $form.index, shape: $form.indices}
operations:
  - {type: Gather, inputs: [x, indices], output: y, options: $form.options}
