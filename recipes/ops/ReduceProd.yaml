# The product over the middle axis.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ReduceProd, inputs: [x, [1]], output: y}
