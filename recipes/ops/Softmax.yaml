# exp(beta * x), divided by its sum along the last axis.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 10]}
operations:
  - {type: Softmax, inputs: [x], output: y, options: {beta: 0.5}}
