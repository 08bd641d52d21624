# max(x, 0).
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: ReLU, inputs: [x], output: y}
