# A running total, which a graph sets to its start in the first run only.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [3]}
operations:
  - {type: CallOnce, options: {init_subgraph_index: start}}
  - {type: VarHandle, output: total}
  - {type: ReadVariable, inputs: [total], output: before}
  - {type: Add, inputs: [before, x], output: after}
  - {type: AssignVariable, inputs: [total, after]}
outputs: [after]
graphs:
  start:
    operations:
      - {type: VarHandle, output: total}
      - {type: AssignVariable, inputs: [total, {values: [10.0, 20.0, 30.0]}]}
