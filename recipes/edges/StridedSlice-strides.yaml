# No masks: unequal and negative strides, strides that do not divide the length, and bounds that are negative or
# out of range.
matrix:
  form:
    unit: {shape: [3, 4, 5, 20], begin: [1, 0, 2, 1], end: [3, 3, 5, 18], strides: [1, 1, 1, 1]}
    subsample: {shape: [2, 7, 8, 9], begin: [0, 1, 0, 0], end: [2, 7, 8, 9], strides: [1, 2, 3, 1]}
    every-axis: {shape: [3, 6, 5, 11], begin: [0, 1, 0, 2], end: [3, 6, 5, 11], strides: [2, 3, 2, 4]}
    backward: {shape: [4, 7, 9], begin: [3, 6, 7], end: [0, 1, 0], strides: [-1, -2, -3]}
    backward-rows: {shape: [5, 17], begin: [-1, 0], end: [-6, 17], strides: [-1, 1]}
    negative-bounds: {shape: [5, 6, 7], begin: [-4, 1, -2], end: [-1, -2, -7], strides: [1, 2, -1]}
    clamped: {shape: [4, 5, 6], begin: [-9, 1, 50], end: [3, 2147483647, -50], strides: [1, 1, -1]}
    stride-past-the-end: {shape: [4, 9], begin: [1, 0], end: [4, 9], strides: [7, 2]}
    long-vector: {shape: [530], begin: [3], end: [529], strides: [2]}
    rank5: {shape: [3, 3, 4, 3, 5], begin: [1, 2, 0, 1, 4], end: [3, 0, 4, 3, 0], strides: [1, -1, 3, 1, -2]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [backward-rows, clamped, stride-past-the-end, long-vector, rank5], precision: [uint8, int16, float16]}
  - {form: [unit, subsample, negative-bounds], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: StridedSlice, inputs: [x, $form.begin, $form.end, $form.strides], output: y}
