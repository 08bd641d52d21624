# Cuts the middle axis into parts of 1, 4 and 2; -1 takes the rest.
operands:
  x: {shape: [2, 7, 3]}
operations:
  - {type: SplitV, inputs: [x, [1, -1, 2], 1], outputs: [a, b, c]}
