# a > b. Each operand is broadcast along one dimension.
operands:
  a: {shape: [2, 1, 8]}
  b: {shape: [4, 8]}
operations:
  - {type: Greater, inputs: [a, b], output: y}
