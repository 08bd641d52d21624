# TensorFlow's op, as a custom op: a matrix times the transpose of another.
operands:
  a: {shape: [3, 8]}
  b: {shape: [5, 8]}
operations:
  - {type: MatMul, inputs: [a, b], output: y, options: {transpose_b: true}}
