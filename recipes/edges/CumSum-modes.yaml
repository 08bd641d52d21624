# Each pair of `exclusive` and `reverse`, along first, middle and last axes.
matrix:
  mode:
    plain: {exclusive: false, reverse: false}
    exclusive: {exclusive: true, reverse: false}
    reverse: {exclusive: false, reverse: true}
    exclusive-reverse: {exclusive: true, reverse: true}
  form:
    vector-of-257: {shape: [257], axis: 0}
    first: {shape: [5, 17], axis: 0}
    last: {shape: [2, 3, 33], axis: -1}
    rank5-middle: {shape: [2, 2, 4, 3, 3], axis: -3}
    of-size-one: {shape: [3, 1, 4], axis: 1}
  precision: [float32, float16, int8]
exclude:
  - {form: of-size-one, mode: [exclusive, exclusive-reverse]}
  - {form: [vector-of-257, first, rank5-middle, of-size-one], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape}
operations:
  - {type: CumSum, inputs: [x, $form.axis], output: y, options: $mode}
