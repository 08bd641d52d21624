# Products of factors of both signs and of one, over odd and even counts.
matrix:
  form:
    last-kept: {shape: [4, 9, 3], axes: [-1], keep: true, data: [-1.5, 2.5]}
    image: {shape: [2, 2, 2, 17], axes: [2, 1], keep: false, data: [-1.5, 2]}
    all-negative: {shape: [5, 33], axes: [0], keep: false, data: [-1.5, -0.7]}
    of-17: {shape: [12, 17], axes: [1], keep: false, data: [0.85, 1.2]}
    repeated: {shape: [4, 2, 5], axes: [1, -2], keep: false, data: [-1, 3]}
    of-size-one: {shape: [3, 1, 5], axes: [1], keep: true, data: [-1, 3]}
    rank5-apart-kept: {shape: [2, 3, 2, 2, 3], axes: [0, 3], keep: true, data: [-1.5, 2]}
  precision: [float32, int8, int16, float16]
exclude:
  - {form: [all-negative, of-17, of-size-one, rank5-apart-kept], precision: [int16, float16]}
  - {form: [image, repeated], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape}
operations:
  - {type: ReduceProd, inputs: [x, $form.axes], output: y, options: {keep_dims: $form.keep}}
test:
  inputs: {x: {uniform: $form.data}}
