# x, held between 0 and 1.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: ReLU0To1, inputs: [x], output: y}
