# Variables of plain types of each width, read twice.
matrix:
  type: [int32, int64, bool]
operands:
  x: {type: $type, shape: [3, 11]}
operations:
  - {type: VarHandle, output: memory}
  - {type: AssignVariable, inputs: [memory, x]}
  - {type: ReadVariable, inputs: [memory], output: y}
  - {type: ReadVariable, inputs: [memory], output: z}
