# x, held between -1 and 1.
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: ReLUN1To1, inputs: [x], output: y}
