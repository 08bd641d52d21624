# Whether every element along the middle axis is true.
operands:
  x: {type: bool, shape: [4, 2, 8]}
operations:
  - {type: ReduceAll, inputs: [x, [1]], output: y}
