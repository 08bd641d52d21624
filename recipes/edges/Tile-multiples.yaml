# The whole input repeats, not each element: on one axis, on all, on axes of size 1, and not at all.
matrix:
  form:
    all-axes: {shape: [2, 3, 2, 3], multiples: [2, 2, 3, 2]}
    last: {shape: [2, 3, 17], multiples: [1, 1, 3]}
    first: {shape: [2, 33], multiples: [5, 1]}
    middle-int64: {shape: [2, 3, 4], multiples: {type: int64, values: [1, 3, 1]}}
    sizes-of-one: {shape: [3, 1, 2, 1], multiples: [1, 4, 1, 9]}
    once: {shape: [3, 5], multiples: [1, 1]}
    257-times: {shape: [3], multiples: [257]}
    rank6: {shape: [2, 1, 2, 3, 1, 2], multiples: [2, 2, 1, 2, 3, 1]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [first, middle-int64, sizes-of-one, once, 257-times, rank6], precision: [uint8, int16, float16]}
  - {form: last, precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: Tile, inputs: [x, $form.multiples], output: y}
