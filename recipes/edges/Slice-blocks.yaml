# Blocks that are cut on one axis, which kernels copy in long runs, and on all; sizes of -1 and of 1; ranks 1 to 5.
matrix:
  form:
    all-axes: {shape: [3, 4, 5, 6], begin: [1, 2, 1, 3], size: [2, 2, 3, 2]}
    channels: {shape: [2, 2, 3, 24], begin: [0, 0, 0, 5], size: [2, 2, 3, 17]}
    crop: {shape: [2, 5, 6, 8], begin: [0, 1, 2, 0], size: [-1, 3, 3, -1]}
    batch: {shape: [4, 3, 5], begin: [1, 0, 0], size: [2, 3, 5]}
    to-the-end: {shape: [3, 5, 7], begin: [1, 2, 3], size: [-1, -1, -1]}
    from-the-start: {shape: [4, 35], begin: [0, 0], size: [3, 33]}
    last-column: {shape: [9, 4], begin: [0, 3], size: [9, 1]}
    whole: {shape: [3, 7], begin: [0, 0], size: [-1, 7]}
    long-vector: {shape: [530], begin: [259], size: [257]}
    int64: {shape: [4, 5, 3], begin: {type: int64, values: [1, 2, 1]}, size: {type: int64, values: [2, -1, 2]}}
    rank5: {shape: [3, 3, 4, 3, 5], begin: [1, 0, 2, 1, 1], size: [2, 2, -1, 2, 3]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [batch, from-the-start, last-column, whole, long-vector, int64], precision: [uint8, int16, float16]}
  - {form: [crop, to-the-end, rank5], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: Slice, inputs: [x, $form.begin, $form.size], output: y}
