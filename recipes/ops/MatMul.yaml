# TensorFlow's op, as a custom op: a matrix times the transpose of another.
matrix: {precision: [float32, float16, float16-weights]}
precision: $precision
operands:
  a: {shape: [3, 8]}
  b: {shape: [5, 8], gaussian: [0, 0.5]}
operations:
  - {type: MatMul, inputs: [a, b], output: y, options: {transpose_b: true}}
