# One element of a row, some and all. Small integers repeat, and must keep their order.
matrix:
  k: {one: [2, 3, 1], some: [2, 3, 9], all: [2, 3, 33]}
  type: [float32, int32]
operands:
  x: {type: $type, shape: [2, 3, 33]}
  values: {shape: $k}
operations:
  - {type: CustomCallTopK, inputs: [x], outputs: [values, indices]}
test:
  inputs: {x: {uniform: [-30, 9]}}
