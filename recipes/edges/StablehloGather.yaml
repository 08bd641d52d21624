# Starts that are clamped so that the slice fits, a permuted index map, window axes before and around the batch
# axes, and vectors along the first axis of the indices.
matrix:
  form:
    rows:
      {starts: [9, 1], index: int32, vector: 1, map: [0], slice: [1, 6, 7], collapsed: [0], offsets: [1, 2]}
    blocks:
      {starts: [8, 3], index: int64, vector: 1, map: [0, 1, 2], slice: [2, 3, 4], collapsed: [], offsets: [1, 2, 3]}
    permuted:
      {starts: [2, 4, 2], index: int32, vector: 2, map: [2, 0], slice: [2, 1, 3], collapsed: [1], offsets: [0, 3]}
    vectors-first:
      {starts: [2, 9], index: int32, vector: 0, map: [1, 2], slice: [3, 1, 1], collapsed: [1, 2], offsets: [0]}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: [5, 6, 7], quant: {min: -1, max: 5}}
  starts: {type: $form.index, shape: $form.starts}
operations:
  - type: StablehloGather
    inputs: [x, starts]
    output: y
    options:
      index_vector_dim: $form.vector
      start_index_map: $form.map
      slice_sizes: $form.slice
      collapsed_slice_dims: $form.collapsed
      offset_dims: $form.offsets
test:
  inputs: {starts: {uniform: [-2, 8]}}
