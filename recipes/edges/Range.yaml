# Up and down, with a limit that a step meets exactly, and so is left out, or passes.
matrix:
  steps:
    meets: {start: -6, limit: 9, delta: 3}
    passes: {start: 2, limit: 520, delta: 7}
    down: {start: 5, limit: -12, delta: -4}
    fractions: {start: 1.5, limit: -2.125, delta: -0.375}
    large: {start: 5000000001, limit: 30000000000, delta: 4300000001}
  type: [float32, int32, int64]
exclude:
  - {steps: fractions, type: [int32, int64]}
  - {steps: large, type: [float32, int32]}
operands:
  start: {type: $type, shape: []}
  limit: {type: $type, values: $steps.limit}
  delta: {type: $type, values: $steps.delta}
operations:
  - {type: Range, inputs: [start, limit, delta], output: y}
test:
  inputs: {start: {values: $steps.start}}
