# Each pair of transposes, on square matrices, vectors and sizes that leave tails.
matrix:
  form:
    plain: {a: [5, 17], b: [17, 9], options: {}}
    left: {a: [7, 3], b: [7, 5], options: {transpose_a: true}}
    right-row: {a: [1, 257], b: [9, 257], options: {transpose_b: true}}
    both-square: {a: [4, 4], b: [4, 4], options: {transpose_a: true, transpose_b: true}}
    outer: {a: [9, 1], b: [1, 7], options: {}}
  type: [float32, float64, int32, int64]
exclude:
  - {form: [right-row, outer], type: [float64, int64]}
operands:
  a: {type: $type, shape: $form.a}
  b: {type: $type, shape: $form.b}
operations:
  - {type: MatMul, inputs: [a, b], output: y, options: $form.options}
