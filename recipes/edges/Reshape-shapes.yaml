# The shape as an operand, as an option and as both, where the operand wins; a -1 in each place; ranks 0 to 6.
# Backends that store images in another layout must reorder here.
matrix:
  form:
    flatten: {shape: [2, 3, 5, 9], inputs: [x, [2, -1]], options: null}
    to-image: {shape: [257, 2], inputs: [x, [-1, 1, 257, 1]], options: null}
    image-to-image: {shape: [1, 4, 6, 5], inputs: [x, [2, 5, -1, 3]], options: null}
    by-option: {shape: [2, 3, 4], inputs: [x], options: {new_shape: [4, -1]}}
    operand-wins: {shape: [2, 3, 4], inputs: [x, [6, 4]], options: {new_shape: [4, 6]}}
    to-scalar: {shape: [1, 1], inputs: [x, {shape: [0], values: []}], options: null}
    from-scalar: {shape: [], inputs: [x, [1, 1]], options: null}
    to-rank6: {shape: [144], inputs: [x, [2, 3, 1, 2, 4, 3]], options: null}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [to-image, by-option, operand-wins, to-scalar, from-scalar, to-rank6], precision: [uint8, int16, float16]}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: Reshape, inputs: $form.inputs, output: y, options: $form.options}
