# Truth values in whole words of bytes and with leftovers. True is 1, and not 255 or 254.
matrix:
  shape: {seven: [7], words: [2, 32], long_rank6: [1, 3, 1, 3, 1, 31]}
  type: [bool]
operands:
  x: {type: $type, shape: $shape}
operations:
  - {type: LogicalNot, inputs: [x], output: y}
