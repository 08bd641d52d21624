# Whether x is false.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: bool, shape: [4, 8]}
operations:
  - {type: LogicalNot, inputs: [x], output: y}
