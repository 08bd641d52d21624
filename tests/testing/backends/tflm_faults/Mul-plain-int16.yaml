# TFLM gives zeros for int16 without a scale.
operands:
  a: {type: int16, shape: [8]}
operations:
  - {type: Mul, inputs: [a, [1, 2, 3, 4, -1, -2, -3, -4]], output: y}
test:
  inputs: {a: {uniform: [-180, 180]}}
