# From -1 up to 4, in steps of 0.75.
operands:
  start: {values: -1}
operations:
  - {type: Range, inputs: [start, 4, 0.75], output: y}
