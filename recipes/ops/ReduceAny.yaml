# Whether any element along the middle axis is true.
operands:
  x: {type: bool, shape: [4, 2, 8]}
operations:
  - {type: ReduceAny, inputs: [x, [1]], output: y}
