# Small operands under a result whose steps are finer than theirs, so that the multiplier is 1 or more.
id: [$op, fine_result]
matrix:
  op:
    Add: {type: Add, scale: 0.037}
    Sub: {type: Sub, scale: 0.037}
    Mul: {type: Mul, scale: 0.023}
    SquaredDifference: {type: SquaredDifference, scale: 0.041}
  precision: [int8, uint8, int16]
exclude:
  - {op: Mul, precision: int16}  # it could overflow 32 bits
  - {op: SquaredDifference, precision: [uint8, int16]}
precision: $precision
operands:
  a: {shape: [5, 31], quant: {scale: 0.21}}
  b: {shape: [5, 31], quant: {scale: 0.27}}
  y: {quant: {scale: $op.scale}}
operations:
  - {type: $op.type, inputs: [a, b], output: y}
test:
  inputs: {a: {uniform: [-1, 2]}, b: {uniform: [-1.5, 1]}}
