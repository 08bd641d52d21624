# a / b rounded down. Each operand is broadcast along one dimension.
operands:
  a: {shape: [2, 1, 8]}
  b: {shape: [4, 8]}
operations:
  - {type: FloorDiv, inputs: [a, b], output: y}
