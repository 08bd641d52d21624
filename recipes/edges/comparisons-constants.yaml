# A constant threshold on either side. A compiler that moves it to the right must mirror the comparison.
id: [$op, constant]
matrix:
  op: [Equal, NotEqual, Greater, GreaterEqual, Less, LessEqual]
  side: {first: [2, x], second: [x, 2]}
  precision: [float32, int8]
exclude:
  - {op: [Equal, NotEqual], side: first}
precision: $precision
operands:
  x: {shape: [19]}
operations:
  - {type: $op, inputs: $side, output: y}
test:
  inputs: {x: {values: [2, -1, 1.95, 2.05, 0, 5, 2, 3, -0.5, 2, 4, 1, 2, 2.5, -1, 2, 1.5, 2, 5]}}
