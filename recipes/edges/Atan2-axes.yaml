# Points on both axes and both diagonals, and the origin.
matrix: {type: [float32, float64]}
operands:
  up: {type: $type, shape: [11]}
  across: {type: $type, shape: [11]}
operations:
  - {type: Atan2, inputs: [up, across], output: y}
test:
  inputs:
    up: {values: [0, 2, 2, 2, 0, -2, -2, -2, 0, 0.001, -0.001]}
    across: {values: [2, 2, 0, -2, -2, -2, 0, 2, 0, -50, -50]}
