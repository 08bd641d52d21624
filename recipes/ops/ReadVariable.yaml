# Reads back what was stored. The result takes its shape and type from the assignment.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3]}
operations:
  - {type: VarHandle, output: memory}
  - {type: AssignVariable, inputs: [memory, x]}
  - {type: ReadVariable, inputs: [memory], output: y}
