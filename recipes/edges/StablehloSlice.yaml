# Limits that are not sizes, strides that do not divide the span or that pass it, and a high rank.
matrix:
  form:
    block: {shape: [5, 19], start: [1, 2], limit: [4, 19], strides: [1, 1]}
    strided: {shape: [7, 17], start: [1, 0], limit: [6, 17], strides: [2, 3]}
    long-stride: {shape: [4, 9], start: [2, 0], limit: [4, 9], strides: [5, 1]}
    rank5: {shape: [2, 3, 4, 3, 5], start: [0, 1, 0, 2, 1], limit: [2, 3, 3, 3, 5], strides: [1, 1, 2, 1, 3]}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - type: StablehloSlice
    inputs: [x]
    output: y
    options: {start_indices: $form.start, limit_indices: $form.limit, strides: $form.strides}
