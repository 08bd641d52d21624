# From one coordinate, which takes slices, to one for each axis, with indices of ranks 1 to 3 and of every type.
matrix:
  form:
    slices: {shape: [6, 3, 11], indices: [8, 1], index: int32}
    rows: {shape: [4, 5, 17], indices: [2, 5, 2], index: int32}
    elements: {shape: [4, 6, 5], indices: [17, 3], index: int32}
    one-index: {shape: [5, 7, 9], indices: [2], index: int32}
    vector-of-600-int16: {shape: [600], indices: [20, 1], index: int16}
    rank5-int64: {shape: [3, 4, 3, 5, 2], indices: [9, 4], index: int64}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [slices, one-index, vector-of-600-int16, rank5-int64], precision: [uint8, int16, float16]}
  - {form: elements, precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
  indices: {type: $form.index, shape: $form.indices}
operations:
  - {type: GatherNd, inputs: [x, indices], output: y}
