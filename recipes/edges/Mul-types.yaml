# The rarer types of Mul: unsigned products past 2^31, and complex numbers.
matrix:
  shapes: {same: [3, 13], stretched: [3, 1]}
  type:
    uint32: {name: uint32, data: [30000, 65535]}
    complex64: {name: complex64, data: [-3, 5]}
operands:
  a: {type: $type.name, shape: [3, 13]}
  b: {type: $type.name, shape: $shapes}
operations:
  - {type: Mul, inputs: [a, b], output: y}
test:
  inputs: {a: {uniform: $type.data}, b: {uniform: $type.data}}
