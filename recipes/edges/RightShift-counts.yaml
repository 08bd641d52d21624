# Counts below 0 and past the width are held within it, and are not taken modulo the width.
matrix:
  type:
    int8: {name: int8, all: [-128, 127], counts: [-3, 0, 1, 7, 8, 9, 33]}
    int16: {name: int16, all: [-32768, 32767], counts: [-3, 0, 1, 15, 16, 17, 33]}
    int32: {name: int32, all: [-2147483648, 2147483647], counts: [-3, 0, 1, 31, 32, 33, 65]}
    uint32: {name: uint32, all: [0, 4294967295], counts: [0, 1, 16, 31, 32, 33, 65]}
operands:
  x: {type: $type.name, shape: [9, 7]}
operations:
  - {type: RightShift, inputs: [x, $type.counts], output: y}
test:
  inputs: {x: {uniform: $type.all}}
