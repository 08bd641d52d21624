# Operands of one shape, which kernels take as flat arrays: ranks 0 to 6, with whole vectors and with leftovers.
id: [$op, sizes]
matrix:
  op:
    Add: &any {type: Add, a: [-1, 5], b: [-6, 2]}
    AddV2: {<<: *any, type: AddV2}
    Sub: {<<: *any, type: Sub}
    Mul: {<<: *any, type: Mul}
    SquaredDifference: {<<: *any, type: SquaredDifference}
    Div: {type: Div, a: [-6, 2], b: [2.2, 4]}
    Maximum: {type: Maximum, a: [-7, 2], b: [-6, 1]}
    Minimum: {type: Minimum, a: [-2, 7], b: [-1, 6]}
    Pow: {type: Pow, a: [0.1, 4], b: [-3, 2]}
    Atan2: {type: Atan2, a: [-3, 5], b: [-6, 4]}
    FloorDiv: &steps {type: FloorDiv, a: [-30, 20], b: [-3, -0.5]}
    FloorMod: {<<: *steps, type: FloorMod}
  shape:
    rank0: []
    seven: [7]
    odd_rows: [3, 1, 11]
    image: [2, 2, 2, 32]
    rank5: [1, 3, 1, 5, 17]
    rank6: [3, 1, 3, 1, 3, 45]
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {op: &floats [AddV2, Pow, Atan2, FloorDiv, FloorMod], precision: [int8, uint8, int16]}
  - {op: [FloorDiv, FloorMod], precision: float16}  # whose quotient may round up to a whole number
  - {op: *floats, shape: [odd_rows, rank5]}
  - {op: SquaredDifference, precision: [uint8, int16]}
  - {shape: [rank0, seven, odd_rows, image, rank5], precision: [uint8, int16, float16]}
precision: $precision
operands:
  a: {shape: $shape}
  b: {shape: $shape}
operations:
  - {type: $op.type, inputs: [a, b], output: y}
test:
  inputs: {a: {uniform: $op.a}, b: {uniform: $op.b}}
