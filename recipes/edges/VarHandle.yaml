# Variables differ if their names or their containers do, and are one if both are equal.
matrix:
  other:
    name: {container: kitchen, shared_name: pots}
    container: {container: cellar, shared_name: pot}
    nothing: {container: kitchen, shared_name: pot}
  precision: [float32, int8]
precision: $precision
operands:
  a: &value {shape: [3, 5], quant: {min: -1, max: 5}}
  b: *value
operations:
  - {type: VarHandle, output: first, options: {container: kitchen, shared_name: pot}}
  - {type: VarHandle, output: second, options: $other}
  - {type: AssignVariable, inputs: [first, a]}
  - {type: AssignVariable, inputs: [second, b]}
  - {type: ReadVariable, inputs: [first], output: y}
  - {type: ReadVariable, inputs: [second], output: z}
