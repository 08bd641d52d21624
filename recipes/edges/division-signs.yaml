# Every pair of signs, with and without a remainder. Div cuts integers toward zero, and the other two round down.
id: [$op, signs]
matrix:
  op: [Div, FloorDiv, FloorMod]
  form:
    paired:
      a: {values: [7, -7, 7, -7, 6, -6, 6, -6, 0, 0, 1, -1, 1, -1, 127, -127, -128, 126, -125]}
      b: {values: [2, 2, -2, -2, 3, 3, -3, -3, 5, -5, 4, 4, -4, -4, -1, 1, 127, -128, 8]}
      shapes: {a: [19], b: [19]}
    crossed:
      a: {values: [-127, -49, -12, -7, -1, 0, 1, 7, 12, 49, 127]}
      b: {values: [-49, -8, -3, -2, -1, 1, 2, 3, 8, 49]}
      shapes: {a: [11, 1], b: [10]}
  type: [float32, int8, int16, int32, int64]
exclude:
  - {op: Div, type: [int8, int16]}
  - {op: [Div, FloorDiv], type: int64}
operands:
  a: {type: $type, shape: $form.shapes.a}
  b: {type: $type, shape: $form.shapes.b}
operations:
  - {type: $op, inputs: [a, b], output: y}
test:
  inputs: {a: $form.a, b: $form.b}
