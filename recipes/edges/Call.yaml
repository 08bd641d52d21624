# One graph is called twice, and hands on an input beside its result. Neither call may overwrite the other's values.
matrix:
  form: [direct, nested]
  precision: [float32, int8]
precision: $precision
operands: &pair
  a: {shape: [2, 9], quant: {min: -3, max: 9}}
  b: {shape: [2, 9], quant: {min: -3, max: 9}}
operations:
  - {type: Call, inputs: [a, b], outputs: [c, d], options: {subgraph: $form}}
  - {type: Call, inputs: [c, d], outputs: [y, z], options: {subgraph: direct}}
outputs: [d, y, z]
graphs:
  nested:
    operands: *pair
    operations: [{type: Call, inputs: [b, a], outputs: [y, z], options: {subgraph: direct}}]
  direct:
    operands: *pair
    operations: [{type: Sub, inputs: [a, b], output: difference}]
    outputs: [b, difference]
test:
  inputs: {a: {uniform: [2, 4]}, b: {uniform: [0, 2]}}
