# Values that a float cannot hold.
matrix:
  type:
    int32: {name: int32, value: -123456789}
    int64: {name: int64, value: -123456789012345679}
    bool: {name: bool, value: true}
    string: {name: string, value: salt}
operands:
  value: {type: $type.name, shape: []}
operations:
  - {type: Fill, inputs: [[3, 3], value], output: y}
test:
  inputs: {value: {values: $type.value}}
