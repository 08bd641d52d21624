# Quantized roots and logarithms of small and of large numbers, from the first step above zero to the last.
id: [$op, scales]
matrix:
  op: [Rsqrt, Sqrt, Log]
  range:
    small: {x: {min: 0, max: 0.02}, data: [0.0001, 0.02]}
    large: {x: {min: 0, max: 900}, data: [4, 900]}
  precision: [int8, int16]
precision: $precision
operands:
  x: {shape: [33, 47], quant: $range.x}
operations:
  - {type: $op, inputs: [x], output: y}
test:
  inputs: {x: {uniform: $range.data}}
