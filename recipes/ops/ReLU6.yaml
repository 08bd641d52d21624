# x, held between 0 and 6.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: ReLU6, inputs: [x], output: y}
