# Triangles, where a negative count keeps all, the diagonal alone, and an uneven band, in wide and tall matrices.
matrix:
  form:
    lower: {shape: [2, 6, 4], below: -1, above: 0}
    upper: {shape: [4, 9], below: 0, above: -1}
    diagonal: {shape: [5, 5], below: 0, above: 0}
    band: {shape: [2, 2, 5, 7], below: 2, above: 1}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: Custom, custom_code: MatrixBandPart, inputs: [x, $form.below, $form.above], output: y}
