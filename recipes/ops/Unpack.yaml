# One matrix for each place along the middle axis.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Unpack, inputs: [x], outputs: [a, b, c], options: {axis: 1}}
