# x times x.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Square, inputs: [x], output: y}
