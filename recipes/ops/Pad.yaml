# Zeros around an image, more on some sides than on others.
operands:
  x: {shape: [1, 4, 5, 3]}
operations:
  - {type: Pad, inputs: [x, [[0, 0], [1, 2], [3, 0], [0, 0]]], output: y}
