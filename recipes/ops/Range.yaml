# From -1 up to 4, in steps of 0.75.
matrix: {precision: [float32]}
precision: $precision
operands:
  start: {values: -1}
operations:
  - {type: Range, inputs: [start, 4, 0.75], output: y}
