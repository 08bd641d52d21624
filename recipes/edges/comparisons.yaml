# Few different values, so that less, equal and greater all occur, side by side and under each broadcast.
id: [$op, ties]
x-data:
  - &thirty [2, -1, 0, 5, -0.5, 2, 0, 0.5, -1, 5, 2, 2, -0.5, 0, -1,
             0.5, 5, 0, 2, -0.5, -1, 0, 0.5, 2, 5, -1, 0.5, 0, 2, 0.5]
  - &others [2, 0, -1, 5, -1, 0.5, 0, 2, -0.5, 2, 2, 5, -0.5, 0.5, -1,
             0, 5, -0.5, 0, 2, 5, 0, 0.5, -1, 0.5, -1, 2, -1, 2, 0.5]
  - &ten [0.5, 2, -1, 0, 5, -1, -0.5, 2, 0.5, 0]
  - &six [2, -1, 0.5, 0, -0.5, 5]
  - &five [2, 0, -1, 5, 0.5]
matrix:
  op: [Equal, NotEqual, Greater, GreaterEqual, Less, LessEqual]
  form:
    same: {a: [2, 3, 5], b: [2, 3, 5], first: *thirty, second: *others}
    scalar_first: {a: [], b: [30], first: 0.5, second: *thirty}
    row_second: {a: [1, 2, 3, 5], b: [5], first: *thirty, second: *five}
    column_first: {a: [6, 1], b: [6, 5], first: *six, second: *others}
    alternating: {a: [2, 1, 3, 1], b: [1, 2, 1, 5], first: *six, second: *ten}
    rank5: {a: [2, 3, 1, 1, 5], b: [2, 1, 1, 3, 1], first: *thirty, second: *six}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {form: [scalar_first, row_second, column_first, rank5], precision: [uint8, int16, float16]}
  - {form: alternating, precision: float16}
precision: $precision
operands:
  a: {shape: $form.a}
  b: {shape: $form.b}
operations:
  - {type: $op, inputs: [a, b], output: y}
test:
  inputs: {a: {values: $form.first}, b: {values: $form.second}}
