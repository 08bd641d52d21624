# More elements than 16 bits can count, and than one tile of an accelerator holds.
id: [$op, long]
matrix:
  op:
    Add: {type: Add, inputs: [x, {shape: [257], uniform: [-3, 1]}]}
    Mul: {type: Mul, inputs: [x, x]}
    Logistic: {type: Logistic, inputs: [x]}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: [257, 257]}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y}
test:
  inputs: {x: {uniform: [-2, 5]}}
