# The largest element over height and width.
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - {type: ReduceMax, inputs: [x, [1, 2]], output: y}
