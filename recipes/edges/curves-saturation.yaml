# Results that pass the range of their type, from inputs whose zero point is not at an end. Log and Rsqrt also get 0.
id: [$op, capped]
matrix:
  op:
    HardSwish: {type: HardSwish, x: {min: -4, max: 3}, data: [-4, 3], y: {min: -0.25, max: 1.2}}
    ELU: {type: ELU, x: {min: -3, max: 2}, data: [-3, 2], y: {min: -0.8, max: 0.85}}
    Gelu: {type: Gelu, x: {min: -3, max: 2}, data: [-3, 2], y: {min: -0.12, max: 0.9}}
    Exp: {type: Exp, x: {min: -3, max: 5}, data: [-3, 5], y: {min: -2, max: 15}}
    Log: {type: Log, x: {min: -1, max: 6}, data: [0, 6], y: {min: -0.8, max: 1.3}}
    Sqrt: {type: Sqrt, x: {min: -3, max: 9}, data: [0, 9], y: {min: -0.4, max: 2.4}}
    Rsqrt: {type: Rsqrt, x: {min: -1, max: 5}, data: [0, 5], y: {min: -0.2, max: 1.1}}
  precision: [int8, uint8, int16]
exclude:
  - {op: [ELU, Exp, Log, Sqrt, Rsqrt], precision: uint8}
  - {op: [ELU, HardSwish], precision: int16}
precision: $precision
operands:
  x: {shape: [33, 47], quant: $op.x}
  y: {quant: $op.y}
operations:
  - {type: $op.type, inputs: [x], output: y}
test:
  inputs: {x: {uniform: $op.data}}
