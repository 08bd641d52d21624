# The coordinates of the true elements. Only a run can tell how many there are.
operands:
  condition: {type: bool, shape: [3, 4]}
operations:
  - {type: Where, inputs: [condition], output: y}
