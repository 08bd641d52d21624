# Whole ranges of signed and unsigned types: the top bit is a sign to keep, or a digit.
id: [$op, bits]
matrix:
  op: [BitwiseXor, RightShift]
  shapes:
    same: {a: [3, 7, 13], b: [3, 7, 13]}
    scalar_second: {a: [23], b: []}
    both_stretched: {a: [2, 1, 4, 1], b: [3, 1, 9]}
  type:
    int8: {name: int8, all: [-128, 127]}
    uint8: {name: uint8, all: [0, 255]}
    int16: {name: int16, all: [-32768, 32767]}
    uint16: {name: uint16, all: [0, 65535]}
    int32: {name: int32, all: [-2147483648, 2147483647]}
    uint32: {name: uint32, all: [0, 4294967295]}
exclude:
  - {shapes: scalar_second, type: [uint8, int16, uint16, uint32]}
  - {shapes: both_stretched, type: [int16, uint16]}
operands:
  a: {type: $type.name, shape: $shapes.a}
  b: {type: $type.name, shape: $shapes.b}
operations:
  - {type: $op, inputs: [a, b], output: y}
test:
  inputs: {a: {uniform: $type.all}}
