# Bases of 0, 1, -1 and 2 under run-time exponents from 0 on. Zero to the power of zero is 1.
matrix:
  exponents: {small: [0, 1, 2, 3, 4], large: [0, 15, 16, 29, 30]}
  type: [float32, int32]
operands:
  base: {type: $type, shape: [5, 1]}
  exponent: {type: $type, shape: [5]}
operations:
  - {type: Pow, inputs: [base, exponent], output: y}
test:
  inputs: {base: {values: [0, 1, -1, 2, -2]}, exponent: {values: $exponents}}
