# Whether both are true, broadcast.
matrix: {precision: [float32]}
precision: $precision
operands:
  a: {type: bool, shape: [2, 1, 8]}
  b: {type: bool, shape: [4, 8]}
operations:
  - {type: LogicalAnd, inputs: [a, b], output: y}
