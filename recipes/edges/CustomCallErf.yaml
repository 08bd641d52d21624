# Near zero, on the slope, and where the result is 1 but for its last bits.
matrix:
  values: {tiny: [-0.001, 0.001], slope: [-2, 2], tails: [-6, 6]}
  type: [float32, float64]
operands:
  x: {type: $type, shape: [3, 17]}
operations:
  - {type: CustomCallErf, inputs: [x], output: y}
test:
  inputs: {x: {uniform: $values}}
