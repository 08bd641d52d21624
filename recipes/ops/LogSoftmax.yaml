# x - log(sum(exp(x))) along the last axis.
operands:
  x: {shape: [2, 10]}
operations:
  - {type: LogSoftmax, inputs: [x], output: y}
