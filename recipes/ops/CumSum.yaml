# For each element, the sum of those before it along the last axis.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: CumSum, inputs: [x, -1], output: y, options: {exclusive: true}}
