# Two matrices, each times the transpose of one other.
operands:
  a: {shape: [2, 3, 8]}
  b: {shape: [1, 5, 8]}
operations:
  - {type: BatchMatMul, inputs: [a, b], output: y, options: {adj_y: true}}
