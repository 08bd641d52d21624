# A maximum of negative values and a minimum of positive ones, which a kernel that starts from zero gets wrong.
id: [$op, one-sided]
matrix:
  op:
    ReduceMax: {type: ReduceMax, data: [-7, -2], range: {min: -7.5, max: 1}}
    ReduceMin: {type: ReduceMin, data: [2, 7], range: {min: -1, max: 7.5}}
  form:
    image: {shape: [2, 2, 2, 9], axes: [1, 2], keep: false}
    last-kept: {shape: [20, 3], axes: [1], keep: true}
    all: {shape: [2, 3], axes: [0, 1], keep: false}
  precision: [float32, int8, uint8, int16]
exclude:
  - {form: [last-kept, all], precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: $form.shape, quant: $op.range}
operations:
  - {type: $op.type, inputs: [x, $form.axes], output: y, options: {keep_dims: $form.keep}}
test:
  inputs: {x: {uniform: $op.data}}
