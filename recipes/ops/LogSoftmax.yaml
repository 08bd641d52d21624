# x - log(sum(exp(x))) along the last axis.
matrix: {precision: [float32, float16, int8, uint8]}
precision: $precision
operands:
  x: {shape: [2, 10]}
operations:
  - {type: LogSoftmax, inputs: [x], output: y}
