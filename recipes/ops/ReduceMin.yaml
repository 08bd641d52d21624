# The smallest element along the last axis.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ReduceMin, inputs: [x, [-1]], output: y, options: {keep_dims: true}}
