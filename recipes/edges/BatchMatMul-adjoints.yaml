# Each pair of adj_x and adj_y, on square matrices, on vectors, and on odd sizes whose batches broadcast.
matrix:
  adjoint:
    neither: {x: false, y: false, rows: $size.m, a: $size.k, b: $size.k, columns: $size.n}
    left: {x: true, y: false, rows: $size.k, a: $size.m, b: $size.k, columns: $size.n}
    right: {x: false, y: true, rows: $size.m, a: $size.k, b: $size.n, columns: $size.k}
    both: {x: true, y: true, rows: $size.k, a: $size.m, b: $size.n, columns: $size.k}
  size:  # m x k times k x n, in batches of `left` and of `right`
    square: {m: 8, k: 8, n: 8, left: 1, right: 2}
    odd: {m: 5, k: 17, n: 9, left: 3, right: 1}
    row: {m: 1, k: 7, n: 6, left: 4, right: 4}
  rhs:
    given: {b: {shape: &b [$size.right, $adjoint.b, $adjoint.columns]},
            inputs: {a: &a {uniform: [-1, 5]}, b: {uniform: [-3, 2]}}}
    constant: {b: {shape: *b, uniform: [-3, 2]}, inputs: {a: *a}}
  precision: [float32, int8, int16]
exclude:
  - {size: [square, row], precision: int16}
precision: $precision
operands:
  a: {shape: [$size.left, $adjoint.rows, $adjoint.a]}
  b: $rhs.b
operations:
  - {type: BatchMatMul, inputs: [a, b], output: y, options: {adj_x: $adjoint.x, adj_y: $adjoint.y}}
test: {inputs: $rhs.inputs}
