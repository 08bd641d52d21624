# Stacks three matrices along a new middle axis.
operands:
  a: {shape: [2, 4]}
  b: {shape: [2, 4]}
  c: {shape: [2, 4]}
operations:
  - {type: Pack, inputs: [a, b, c], output: y, options: {axis: 1}}
