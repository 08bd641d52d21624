# One tensor is both operands, so a kernel that works in place reads what it has just written.
id: [$op, same_operand]
matrix:
  op: [Add, Mul, AddN]
  precision: [float32, int8, uint8, int16]
exclude:
  - {op: AddN, precision: [int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 13]}
operations:
  - {type: $op, inputs: [x, x], output: y}
test:
  inputs: {x: {uniform: [-5, 2]}}
