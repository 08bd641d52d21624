# Both branches, with operands and results of different shapes whose order matters. One result of a branch is
# simply its operand.
matrix:
  condition:
    then: {shape: [], values: true}
    else: {shape: [], values: false}
    else-vector: {shape: [1], values: [false]}
  precision: [float32, int8, int16]
exclude:
  - {condition: else-vector, precision: int16}
precision: $precision
operands:
  condition: {type: bool, shape: $condition.shape}
  a: {shape: [2, 17], quant: {min: -1, max: 5}}
  b: {shape: [17], quant: {min: -4, max: 2}}
operations:
  - {type: If, inputs: [condition, a, b], outputs: [y, z], options: {then: subtract, else: add}}
graphs:
  add:
    operands: &both {a: {shape: [2, 17]}, b: {shape: [17]}}
    operations: [{type: Add, inputs: [a, b], output: y}]
    outputs: [y, b]
  subtract:
    operands: *both
    operations: [{type: Sub, inputs: [a, b], output: y}, {type: Add, inputs: [b, b], output: z}]
test:
  inputs: {condition: {values: $condition.values}}
