# Floats far from 1 or close to each other, which narrower arithmetic, an epsilon or an expanded square would spoil.
id: [$op, magnitudes]
matrix:
  op: [Add, Sub, Mul, Div, SquaredDifference, Maximum, Minimum, Atan2]
  data:
    tiny: {a: [-3e-9, 5e-9], b: [1e-9, 4e-9]}
    huge: {a: [-5e12, 3e12], b: [-4e12, -1e12]}
    close: {a: [1000, 1001], b: [1000, 1001]}
  precision: [float32]
exclude:
  - {op: [Add, Sub, Mul, SquaredDifference, Maximum, Minimum], data: tiny}
  - {op: [Add, Mul, Div, Atan2], data: close}
precision: $precision
operands:
  a: {shape: [3, 13]}
  b: {shape: [3, 13]}
operations:
  - {type: $op, inputs: [a, b], output: y}
test:
  inputs: {a: {uniform: $data.a}, b: {uniform: $data.b}}
