# The sizes of the axes, as int32.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: Shape, inputs: [x], output: y}
