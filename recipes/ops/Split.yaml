# Three equal parts of the middle axis. The axis is the first operand.
operands:
  x: {shape: [2, 6, 4]}
operations:
  - {type: Split, inputs: [1, x], outputs: [a, b, c]}
