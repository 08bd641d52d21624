# The later assignment replaces the earlier one.
operands:
  first: {shape: [2, 3]}
  second: {shape: [2, 3]}
operations:
  - {type: VarHandle, output: memory}
  - {type: AssignVariable, inputs: [memory, first]}
  - {type: AssignVariable, inputs: [memory, second]}
  - {type: ReadVariable, inputs: [memory], output: y}
