# A float left side beside stored weights, with each adjoint and both ways to quantize the rows.
matrix:
  form:
    plain: {a: [2, 5, 17], b: [17, 9], x: false, y: false}
    left: {a: [2, 17, 5], b: [2, 17, 9], x: true, y: false}
    right: {a: [5, 32], b: [3, 8, 32], x: false, y: true}
    both: {a: [1, 2, 7, 3], b: [2, 6, 7], x: true, y: true}
  rows: {symmetric: false, asymmetric: true}
  precision: [int8-weights, float16-weights]
exclude:
  - {rows: asymmetric, precision: float16-weights}
precision: $precision
operands:
  a: {shape: $form.a}
operations:
  - type: BatchMatMul
    inputs: [a, {shape: $form.b, gaussian: [0.1, 0.4]}]
    output: y
    options: {adj_x: $form.x, adj_y: $form.y, asymmetric_quantize_inputs: $rows}
test: {inputs: {a: {gaussian: [1, 2]}}}
