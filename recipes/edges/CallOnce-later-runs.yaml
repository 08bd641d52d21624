# The start value is set in the first run and never again, so each later run reads what the one before it stored.
matrix: {precision: [float32, int8, int16]}
precision: $precision
operands:
  x: {shape: [2, 17], quant: {min: -1, max: 5}}
operations:
  - {type: CallOnce, options: {init: start}}
  - {type: VarHandle, output: memory}
  - {type: ReadVariable, inputs: [memory], output: before}
  - {type: Sub, inputs: [x, before], output: change}
  - {type: AssignVariable, inputs: [memory, x]}
graphs:
  start:
    operations:
      - {type: VarHandle, output: memory}
      - {type: AssignVariable, inputs: [memory, {shape: [2, 17], uniform: [-1, 5]}]}
