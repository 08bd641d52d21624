# A read is a copy: a later assignment replaces the variable, and leaves what was read before.
matrix:
  shape: {scalar: [], long: [257], rank5: [2, 1, 3, 2, 3]}
  precision: [float32, int8, uint8, int16]
exclude:
  - {shape: [scalar, rank5], precision: [uint8, int16]}
precision: $precision
operands:
  a: &value {shape: $shape, quant: {min: -1, max: 5}}
  b: *value
operations:
  - {type: VarHandle, output: memory}
  - {type: AssignVariable, inputs: [memory, a]}
  - {type: ReadVariable, inputs: [memory], output: before}
  - {type: AssignVariable, inputs: [memory, b]}
  - {type: ReadVariable, inputs: [memory], output: after}
