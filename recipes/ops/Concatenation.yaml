# Joins the channels of three images.
operands:
  a: {shape: [1, 4, 5, 3]}
  b: {shape: [1, 4, 5, 1]}
  c: {shape: [1, 4, 5, 2]}
operations:
  - {type: Concatenation, inputs: [a, b, c], output: y, options: {axis: -1}}
