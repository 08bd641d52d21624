# On and off values of plain types, and the usual 1 and 0, which kernels special-case.
matrix:
  type:
    float32: {name: float32, on: 1, off: 0}
    int32: {name: int32, on: -123456789, off: 7}
    int64: {name: int64, on: 123456789012345679, off: -1}
    bool: {name: bool, on: false, off: true}
operands:
  indices: {type: int32, shape: [2, 6]}
  on: {type: $type.name, values: $type.on}
operations:
  - {type: OneHot, inputs: [indices, 5, on, $type.off], output: y, options: {axis: 1}}
