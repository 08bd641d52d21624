# Square, wide and tall matrices. In a batch, each diagonal is as long as the shorter side.
matrix:
  form:
    square: {shape: [9, 9], diagonal: [9]}
    wide: {shape: [2, 2, 3, 5], diagonal: [2, 2, 3]}
    tall: {shape: [3, 5, 2], diagonal: [3, 2]}
  precision: [float32, int8, uint8, int16]
exclude:
  - {form: [square, wide], precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: $form.shape, quant: &range {min: -1, max: 5}}
  diagonal: {shape: $form.diagonal, quant: *range}
operations:
  - {type: MatrixSetDiag, inputs: [x, diagonal], output: y}
