# Scales and counts that are powers of two put many results of Mean and Sum exactly between two steps, on both
# sides of zero.
id: [$op, ties]
matrix:
  op:
    Mean: {type: Mean, scale: 0.0625}
    Sum: {type: Sum, scale: 0.25}
  form:
    image-kept: {shape: [2, 2, 2, 64], axes: [1, 2], keep: true}
    pairs: {shape: [128, 2], axes: [1], keep: false}
  precision: [int8, uint8, int16]
precision: $precision
operands:
  x: {shape: $form.shape, quant: {scale: 0.0625}}
  y: {quant: {scale: $op.scale}}
operations:
  - {type: $op.type, inputs: [x, $form.axes], output: y, options: {keep_dims: $form.keep}}
test:
  inputs: {x: {uniform: [-6, 9]}}
