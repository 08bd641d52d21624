# Zeros in the shape of the input.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ZerosLike, inputs: [x], output: y}
