# Constant divisors, which compilers turn into shifts, masks or products with a reciprocal.
id: [$op, by_constant]
matrix:
  op: [Div, FloorDiv, FloorMod]
  divisor: {eight: 8, minus_seven: -7}
  type: [float32, int32]
operands:
  x: {type: $type, shape: [5, 31]}
operations:
  - {type: $op, inputs: [x, $divisor], output: y}
test:
  inputs: {x: {uniform: [-60, 50]}}
