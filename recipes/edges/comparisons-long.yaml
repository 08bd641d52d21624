# Long operands of one shape, drawn from four neighbouring values of their type.
id: [$op, long]
matrix:
  op: [Equal, NotEqual, Greater, GreaterEqual, Less, LessEqual]
  type:
    float32: {name: float32, data: [-1.0000004, -1]}
    int32: {name: int32, data: [1000000000, 1000000003]}
operands:
  a: {type: $type.name, shape: [3, 3, 31]}
  b: {type: $type.name, shape: [3, 3, 31]}
operations:
  - {type: $op, inputs: [a, b], output: y}
test:
  inputs: {a: {uniform: $type.data}, b: {uniform: $type.data}}
