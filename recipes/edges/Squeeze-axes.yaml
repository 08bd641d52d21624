# No list drops every axis of size 1; a list, with negative or repeated axes, drops only those.
matrix:
  form:
    all: {shape: [1, 3, 1, 11, 1], axes: []}
    image: {shape: [2, 1, 1, 257], axes: [1, 2]}
    negative: {shape: [1, 3, 1, 5, 1], axes: [-1, -5]}
    repeated-rank6: {shape: [2, 1, 3, 1, 2, 3], axes: [3, -3]}
    nothing-to-drop: {shape: [3, 5], axes: []}
    to-scalar: {shape: [1, 1], axes: []}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [all, negative, repeated-rank6, nothing-to-drop, to-scalar], precision: [uint8, int16, float16]}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: Squeeze, inputs: [x], output: y, options: {squeeze_dims: $form.axes}}
