# Whatever is not zero is true: negative values, fractions, and integers whose low bits are all zero.
matrix:
  type:
    float32: {name: float32, values: [[0, 0.25, -0.0, -2], [1e-20, 0, 0, 3]]}
    int8: {name: int8, values: [[0, -128, 0, -1], [2, 0, 0, 127]]}
    uint8: {name: uint8, values: [[0, 128, 0, 1], [2, 0, 0, 255]]}
    int32: {name: int32, values: [[0, 65536, 0, -1], [256, 0, 0, 3]]}
    uint32: {name: uint32, values: [[0, 2147483648, 0, 1], [256, 0, 0, 3]]}
    int64: {name: int64, values: [[0, 4294967296, 0, -1], [256, 0, 0, 3]]}
operands:
  condition: {type: $type.name, shape: [2, 4]}
operations:
  - {type: Where, inputs: [condition], output: y}
test:
  inputs: {condition: {values: $type.values}}
