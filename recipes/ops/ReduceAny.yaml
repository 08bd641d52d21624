# Whether any element along the middle axis is true.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: bool, shape: [4, 2, 8]}
operations:
  - {type: ReduceAny, inputs: [x, [1]], output: y}
