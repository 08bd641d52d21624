# From two operands to more than a kernel adds in one pass, with a repeated one and a constant one.
matrix:
  operands:
    two: {inputs: [a, b], shape: [2, 16]}
    three: {inputs: [a, b, {shape: [3, 7, 13], uniform: [-1, 2]}], shape: [3, 7, 13]}
    four_scalars: {inputs: [a, b, a, a], shape: []}
    five: {inputs: [a, b, b, a, b], shape: [7]}
    nine_rank6: {inputs: [b, a, a, b, a, a, b, a, b], shape: [2, 1, 3, 1, 2, 3]}
  precision: [float32, float16]
precision: $precision
operands:
  a: {shape: $operands.shape}
  b: {shape: $operands.shape}
operations:
  - {type: AddN, inputs: $operands.inputs, output: y}
test:
  inputs: {a: {uniform: [-2, 5]}, b: {uniform: [-4, 3]}}
