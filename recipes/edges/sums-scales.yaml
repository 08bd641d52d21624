# How Mean and Sum rescale: shared quantization, which kernels special-case, a zero point alone that differs,
# results that saturate on both sides, and all-negative data.
id: [$op, scales]
matrix:
  op:
    Mean: {type: Mean, narrow: {min: -0.6, max: 1.4}}
    Sum: {type: Sum, narrow: {min: -4, max: 9}}
  form:
    image-kept: {shape: [2, 2, 3, 100], axes: [1, 2], keep: true}
    last: {shape: [200, 7], axes: [-1], keep: false}
  scales:
    shared: {x: {min: -6, max: 10}, y: {min: -6, max: 10}, data: [-3, 3.5]}
    shifted: {x: {min: -4, max: 12}, y: {min: -10, max: 6}, data: [-3.5, 3]}
    saturating: {x: {min: -3, max: 4}, y: $op.narrow, data: [-3, 4]}
    all-negative: {x: {min: -6, max: 0}, y: {}, data: [-6, -0.5]}
  precision: [int8, uint8, int16]
exclude:
  - {scales: [shifted, all-negative], precision: int16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: $scales.x}
  y: {quant: $scales.y}
operations:
  - {type: $op.type, inputs: [x, $form.axes], output: y, options: {keep_dims: $form.keep}}
test:
  inputs: {x: {uniform: $scales.data}}
