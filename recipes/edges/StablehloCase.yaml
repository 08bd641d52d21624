# Each branch, and the last one for an index that is negative or too large.
matrix:
  index: {first: 0, second: 1, last: 2, negative: -2, too-large: 3}
  type: [float32, int32]
operands:
  index: {type: int32, shape: []}
  a: &value {type: $type, shape: [2, 9]}
  b: *value
operations:
  - {type: StablehloCase, inputs: [index, a, b], output: y, options: {branches: [subtract, multiply, add]}}
graphs:
  add: {operands: &both {a: *value, b: *value}, operations: [{type: Add, inputs: [a, b], output: y}]}
  subtract: {operands: *both, operations: [{type: Sub, inputs: [a, b], output: y}]}
  multiply: {operands: *both, operations: [{type: Mul, inputs: [a, b], output: y}]}
test:
  inputs: {index: {values: $index}}
