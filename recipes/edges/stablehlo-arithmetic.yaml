# StableHLO's functions of two numbers, with each pair of signs. No integer overflows, and no integer divisor is 0.
id: [$op, types]
matrix:
  op: [StablehloSubtract, StablehloDivide, StablehloRemainder, StablehloPower]
  form:
    float32: {type: float32, a: [7.5, -7.5, 7.5, -7.5, 0.25, 6, -1.5, 0, 9], b: [2, 2, -2, -2, 0.5, 3, 3, 4, -0.5]}
    float64: {type: float64, a: [1.000000001, -7.5, 1e10, -0.3, 5, 2, 3, 4, -5], b: [1, 2, 3, -1, 0.7, 9, -4, 0.5, 2]}
    special: {type: float32, a: [1, -3, 0, .inf, 5, .nan, 7, -8, 9], b: [0, .inf, 0, 2, -.inf, 0, 4, 0.5, 2]}
    complex64: {type: complex64, a: [1+2j, -3+1j, 2j, 4, -1-1j, 1, 3, 1j, 2], b: [2-1j, 1j, 2, -1+1j, 3, 1j, -2, 1j, 0.5]}
    int8: {type: int8, a: [5, -5, 7, -7, 1, -1, -1, 0, -2], b: [3, 3, -2, -2, -3, -3, -4, 5, 7]}
    int32: {type: int32, a: [46339, -1289, 7, -7, 1, -1, -1, 3, -2], b: [2, 3, -2, -2, -3, -3, -4, 19, 31]}
    # Some are no float64.
    int64: {type: int64, a: [0x20000000000001, 0x20000000000003, 3037000499, -3, 7, 3, 8, -9, 2], b: [1, -2, 2, 3, 7, 39, 5, 4, 62]}
    uint32: {type: uint32, a: [4000000001, 65535, 1625, 84, 9, 200, 23, 40, 7], b: [1, 2, 3, 5, 9, 4, 7, 6, 7]}
exclude:
  - {op: StablehloRemainder, form: complex64}
operands:
  a: {type: $form.type, shape: [9]}
operations:
  - {type: $op, inputs: [a, {values: $form.b}], output: y}
test:
  inputs: {a: {values: $form.a}}
