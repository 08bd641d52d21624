# Two handles with one shared_name are one variable.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [2, 3]}
operations:
  - {type: VarHandle, output: writer, options: {shared_name: memory}}
  - {type: VarHandle, output: reader, options: {shared_name: memory}}
  - {type: AssignVariable, inputs: [writer, x]}
  - {type: ReadVariable, inputs: [reader], output: y}
