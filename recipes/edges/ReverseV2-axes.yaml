# Odd and even lengths on one axis and on several, which may be negative and out of order.
matrix:
  form:
    vector: {shape: [257], axes: [0]}
    channels: {shape: [2, 2, 3, 17], axes: [-1]}
    first: {shape: [4, 3, 5], axes: [0]}
    columns: {shape: [2, 3, 6, 9], axes: [2]}
    image-unordered: {shape: [2, 4, 5, 3], axes: [-2, 1]}
    all: {shape: [2, 3, 8], axes: [0, 1, 2]}
    rank6: {shape: [2, 2, 3, 1, 4, 2], axes: [2, 3, 4]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [vector, first, columns, all, rank6], precision: [uint8, int16, float16]}
  - {form: channels, precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: ReverseV2, inputs: [x, $form.axes], output: y}
