# Two matrices, each times the transpose of one other.
matrix: {precision: [float32, float16, int8, int16, int8-weights, float16-weights]}
precision: $precision
operands:
  a: {shape: [2, 3, 8]}
  b: {shape: [1, 5, 8], gaussian: [0, 0.5]}
operations:
  - {type: BatchMatMul, inputs: [a, b], output: y, options: {adj_y: true}}
