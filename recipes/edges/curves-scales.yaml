# Nearly every entry of an 8-bit table, for inputs that are narrow, wide enough to reach the flat ends, or of one sign.
id: [$op, table]
matrix:
  op:
    Logistic: {type: Logistic, wide: {min: -10, max: 14}}
    Tanh: {type: Tanh, wide: {min: -9, max: 6}}
    HardSwish: {type: HardSwish, wide: {min: -20, max: 45}}
    ELU: {type: ELU, wide: {min: -20, max: 12}}
    Exp: {type: Exp, wide: {min: -9, max: 3}}
  range:
    narrow: {min: -0.3, max: 0.5}
    centred: {min: -4, max: 4, zero_point: 0}
    wide: $op.wide
    negative: {min: -4.5, max: 0}
    positive: {min: 0, max: 4}
  precision: [int8, uint8, int16]
exclude:
  - {op: [ELU, Exp], precision: uint8}
  - {op: [ELU, HardSwish], precision: int16}
  - {range: [centred, positive], precision: uint8}
  - {range: [negative, positive], precision: int16}
precision: $precision
operands:
  x: {shape: [33, 47], quant: $range}
operations:
  - {type: $op.type, inputs: [x], output: y}
