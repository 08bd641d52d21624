# Over a thousand terms for each result of Mean and Sum. One-sided data overflows a narrow accumulator, and
# centred data shows one lost term.
id: [$op, long]
matrix:
  op: [Mean, Sum]
  form:
    image-kept: {shape: [1, 33, 32, 6], axes: [1, 2], keep: true}
    last: {shape: [6, 1031], axes: [1], keep: false}
  data: {one-sided: [2, 7], centred: [-3, 3]}
  precision: [float32, int8, uint8, int16]
exclude:
  - {data: centred, precision: [uint8, int16]}
  - {data: one-sided, precision: float32}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -3, max: 7}}
operations:
  - {type: $op, inputs: [x, $form.axes], output: y, options: {keep_dims: $form.keep}}
test:
  inputs: {x: {uniform: $data}}
