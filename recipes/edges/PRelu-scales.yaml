# Slopes that come at run time, results that saturate on both branches, exact ties, and small slopes of one sign.
matrix:
  form:
    plain: {x: null, alpha: null, y: null, slopes: [-0.5, 1.5]}
    small_slopes: {x: null, alpha: null, y: null, slopes: [0.01, 0.25]}
    saturating: {x: null, alpha: null, y: {min: -2, max: 1.3}, slopes: [-0.5, 1.5]}
    ties: {x: {scale: 0.0625}, alpha: {scale: 0.25}, y: {scale: 0.125}, slopes: [-0.5, 1.5]}
  slopes: {channels: [31], whole: [2, 3, 5, 31]}
  precision: [float32, int8, uint8, int16]
exclude:
  - {form: [small_slopes, saturating, ties], precision: float32}
  - {form: [plain, small_slopes], slopes: whole, precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 5, 31], quant: $form.x}
  alpha: {shape: $slopes, quant: $form.alpha}
  y: {quant: $form.y}
operations:
  - {type: PRelu, inputs: [x, alpha], output: y}
test:
  inputs: {x: {uniform: [-6, 2.5]}, alpha: {uniform: $form.slopes}}
