# For each element, the sum of those before it along the last axis.
matrix: {precision: [float32, float16, int8]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: CumSum, inputs: [x, -1], output: y, options: {exclusive: true}}
