# The later assignment replaces the earlier one.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  first: {shape: [2, 3]}
  second: {shape: [2, 3]}
operations:
  - {type: VarHandle, output: memory}
  - {type: AssignVariable, inputs: [memory, first]}
  - {type: AssignVariable, inputs: [memory, second]}
  - {type: ReadVariable, inputs: [memory], output: y}
