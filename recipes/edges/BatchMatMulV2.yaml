# Each adjoint, with batches that broadcast in each way, on sizes that leave tails.
matrix:
  form:
    plain: {a: [2, 5, 17], b: [2, 17, 9], options: {}}
    left-crossed: {a: [2, 1, 7, 3], b: [3, 7, 5], options: {adj_x: true}}
    right-matrix: {a: [2, 3, 1, 33], b: [4, 33], options: {adj_y: true}}
    both-square: {a: [4, 4], b: [2, 1, 2, 2, 4, 4], options: {adj_x: true, adj_y: true}}
  type: [float32, float64, int32, int64]
operands:
  a: {type: $type, shape: $form.a}
  b: {type: $type, shape: $form.b}
operations:
  - {type: BatchMatMulV2, inputs: [a, b], output: y, options: $form.options}
