# A new axis of size 1 before the last one.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ExpandDims, inputs: [x, -2], output: y}
