# Indices and a default that arrive at run time, with values that a float cannot hold.
matrix:
  type:
    int32: {name: int32, default: -123456789}
    int64: {name: int64, default: -123456789012345679}
operands:
  indices: {type: int32, shape: [3, 3]}
  values: {type: $type.name, shape: [3]}
  default: {type: $type.name, shape: []}
operations:
  - {type: SparseToDense, inputs: [indices, [2, 3, 4], values, default], output: y}
test:
  inputs: {indices: {values: [[0, 0, 3], [0, 2, 1], [1, 2, 3]]}, default: {values: $type.default}}
