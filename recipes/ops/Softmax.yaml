# exp(beta * x), divided by its sum along the last axis.
operands:
  x: {shape: [2, 10]}
operations:
  - {type: Softmax, inputs: [x], output: y, options: {beta: 0.5}}
