# The sum of three tensors of one shape.
operands:
  a: {shape: [4, 8]}
  b: {shape: [4, 8]}
  c: {shape: [4, 8]}
operations:
  - {type: AddN, inputs: [a, b, c], output: y}
