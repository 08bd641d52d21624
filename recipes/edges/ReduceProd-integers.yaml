# Products of plain integers that need more than 24 or 53 bits.
matrix:
  type:
    int32: {name: int32, data: [-1200, 1200]}
    int64: {name: int64, data: [-2000000, 2000000]}
operands:
  x: {type: $type.name, shape: [4, 3, 5]}
operations:
  - {type: ReduceProd, inputs: [x, [1]], output: y}
test:
  inputs: {x: {uniform: $type.data}}
