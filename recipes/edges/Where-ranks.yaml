# Coordinates come in row-major order, in ranks 1 to 5.
matrix:
  shape: {vector: [300], matrix: [7, 9], image: [2, 3, 4, 5], rank5: [2, 3, 1, 2, 4]}
  type: [bool]
operands:
  condition: {type: $type, shape: $shape}
operations:
  - {type: Where, inputs: [condition], output: y}
