# Shapes align at their ends, either may be the longer, and a 1 gives way even to a 0.
matrix:
  shapes:
    first-longer: {a: [2, 1, 300, 1], m: 4, b: [5, 1, 7], n: 3}
    second-longer: {a: [4, 1], m: 2, b: [2, 3, 1, 1, 6], n: 5}
    zero: {a: [0, 1, 3], m: 3, b: [1, 0, 3], n: 3}
  type: [int32, int64]
operands:
  a: {type: $type, shape: $shapes.m}
  b: {type: $type, shape: $shapes.n}
operations:
  - {type: BroadcastArgs, inputs: [a, b], output: y}
test:
  inputs: {a: {values: $shapes.a}, b: {values: $shapes.b}}
