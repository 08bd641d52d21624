# Updates at one index add up, and places without one are zero. The range leaves room for the sums.
matrix:
  form:
    elements: {indices: [12, 1], updates: [12], shape: [9]}
    slices: {indices: [5, 1], updates: [5, 3, 11], shape: [6, 3, 11]}
    rows: {indices: [2, 5, 2], updates: [2, 5, 17], shape: [3, 4, 17]}
    three-coordinates: {indices: [30, 3], updates: [30], shape: [3, 5, 4]}
    rank5: {indices: [6, 2], updates: [6, 2, 2, 3], shape: [3, 2, 2, 2, 3]}
  precision: [float32, int8, float16]
exclude:
  - {form: [elements, slices, three-coordinates, rank5], precision: float16}
precision: $precision
operands:
  indices: {type: int32, shape: $form.indices}
  updates: {shape: $form.updates, quant: {min: -8, max: 8}}
operations:
  - {type: ScatterNd, inputs: [indices, updates, $form.shape], output: y}
test:
  inputs: {updates: {uniform: [-2, 2]}}
