# Every count below the width, on both signs. Bits that leave the type are lost.
matrix:
  type:
    int8: {name: int8, most: 7}
    int16: {name: int16, most: 15}
    int32: {name: int32, most: 31}
operands:
  x: {type: $type.name, shape: [3, 43]}
  count: {type: $type.name, shape: [3, 43]}
operations:
  - {type: StablehloShiftLeft, inputs: [x, count], output: y}
test:
  inputs: {count: {uniform: [0, $type.most]}}
