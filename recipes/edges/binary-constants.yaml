# One operand is a constant, which compilers fold, repack or move to the other side.
id: [$op, constant]
matrix:
  op:
    Add: &any {type: Add, a: [-5, 2], b: [-1, 3]}
    Sub: {<<: *any, type: Sub}
    Mul: {<<: *any, type: Mul}
    SquaredDifference: {<<: *any, type: SquaredDifference}
    Div: {type: Div, a: [-5, 2], b: [-2, -1.1]}
    Maximum: &overlapping {type: Maximum, a: [-4, 2], b: [-4.5, 2.5]}
    Minimum: {<<: *overlapping, type: Minimum}
    Pow: {type: Pow, a: [0.2, 3], b: [-1, 3]}
  side:
    first: {inputs: [c, x], c: $op.a, x: $op.b}
    second: {inputs: [x, c], x: $op.a, c: $op.b}
  extent: {scalar: [], channels: [13], rows: [3, 1, 1], whole: [2, 3, 4, 13]}
  precision: [float32, int8, uint8, int16]
exclude:
  - {op: Pow, precision: [int8, uint8, int16]}
  - {op: [SquaredDifference, Div, Maximum, Minimum], precision: [uint8, int16]}
  - {op: [SquaredDifference, Maximum, Minimum, Pow], extent: [rows, whole]}
  - {extent: [rows, whole], precision: [uint8, int16]}
precision: $precision
seed: 3  # draws a single constant from the middle of its range
operands:
  x: {shape: [2, 3, 4, 13]}
  c: {shape: $extent, uniform: $side.c}
operations:
  - {type: $op.type, inputs: $side.inputs, output: y}
test:
  inputs: {x: {uniform: $side.x}}
