# The mean over height and width.
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - {type: Mean, inputs: [x, [1, 2]], output: y, options: {keep_dims: true}}
