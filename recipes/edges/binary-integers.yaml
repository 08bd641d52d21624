# Plain integers with more digits than a float holds, and in int64 more than 32 bits. No result overflows.
id: [$op, integers]
matrix:
  op:
    Add: &large {type: Add, a: {uniform: $type.half}, b: {uniform: $type.half}}
    AddV2: {<<: *large, type: AddV2}
    Sub: {<<: *large, type: Sub}
    Maximum: {<<: *large, type: Maximum}
    Minimum: {<<: *large, type: Minimum}
    Mul: &factors {type: Mul, a: {uniform: $type.root}, b: {uniform: $type.root}}
    SquaredDifference: {<<: *factors, type: SquaredDifference}
    Div: &quotient {type: Div, a: {uniform: $type.half}, b: {uniform: $type.divisors}}
    FloorDiv: {<<: *quotient, type: FloorDiv}
    FloorMod: {<<: *quotient, type: FloorMod}
    Pow: {type: Pow, a: {uniform: [-9, 9]}, b: {uniform: [0, 9]}}
  shapes:
    same: {a: [3, 7, 13], b: [3, 7, 13]}
    scalar_first: {a: [], b: [23]}
    scalar_second: {a: [2, 1, 2, 2, 4], b: []}
    both_stretched: {a: [2, 1, 4, 5], b: [3, 1, 5]}
  type:
    int16: {name: int16, half: [-16000, 16000], root: [-180, 180], divisors: [-90, -2]}
    int32: {name: int32, half: [-1000000000, 1000000000], root: [-23000, 23000], divisors: [2, 900]}
    int64:
      {name: int64, half: [-4000000000000000000, 4000000000000000000], root: [-3000000000, 3000000000],
       divisors: [2, 90000000000]}
exclude:
  - {op: [Sub, Mul, SquaredDifference, Div, Pow], type: int16}
  - {op: [SquaredDifference, Div, FloorDiv, Pow], type: int64}
  - {shapes: [scalar_first, scalar_second], type: [int16, int64]}
  - {op: [Add, AddV2, Mul, Maximum, Minimum, SquaredDifference], shapes: scalar_first}
operands:
  a: {type: $type.name, shape: $shapes.a}
  b: {type: $type.name, shape: $shapes.b}
operations:
  - {type: $op.type, inputs: [a, b], output: y}
test:
  inputs: {a: $op.a, b: $op.b}
