# One to nine equal parts of every axis, counted from both ends.
matrix:
  form:
    channels: {shape: [2, 2, 3, 34], axis: 3, parts: [a, b]}
    single-channels: {shape: [1, 3, 5, 3], axis: -1, parts: [a, b, c]}
    gates: {shape: [3, 64], axis: 1, parts: [a, b, c, d]}
    columns: {shape: [2, 3, 6, 5], axis: -2, parts: [a, b, c]}
    rows: {shape: [2, 4, 4, 4], axis: 1, parts: [a, b]}
    batch: {shape: [6, 2, 7], axis: -3, parts: [a, b, c]}
    vector: {shape: [514], axis: 0, parts: [a, b]}
    one-part: {shape: [3, 5], axis: 1, parts: [a]}
    rank6-nine-parts: {shape: [2, 1, 2, 18, 1, 3], axis: 3, parts: [a, b, c, d, e, f, g, h, i]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [single-channels, gates, rows, vector, one-part, rank6-nine-parts], precision: [uint8, int16, float16]}
  - {form: [columns, batch], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: Split, inputs: [$form.axis, x], outputs: $form.parts}
