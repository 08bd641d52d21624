# Unequal dilations, also of 1 and on axes of size 1. Nothing follows the last element.
matrix:
  form:
    vector: {shape: [17], steps: [3]}
    image: {shape: [2, 3, 4, 3], steps: [1, 2, 3, 1]}
    rank5-all-axes: {shape: [2, 1, 2, 3, 2], steps: [2, 4, 3, 1, 2]}
    none: {shape: [3, 5], steps: [1, 1]}
  precision: [float32, int8, uint8, int16]
exclude:
  - {form: [vector, rank5-all-axes, none], precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: Dilate, inputs: [x, $form.steps, 1.5], output: y}
