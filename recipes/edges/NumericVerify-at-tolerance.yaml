# An error of just the tolerance, on either side, does not stop the run.
operands:
  x: {type: int8, shape: [4], quant: {scale: 0.25, zero_point: 20}}
  reference: {shape: [4]}
operations:
  - {type: NumericVerify, inputs: [x, reference], output: y, options: {tolerance: 2.0, log_if_failed: true}}
test:
  inputs: {x: {values: [24, 28, 8, 36]}, reference: {values: [1.5, 1.5, -3, 4.25]}}
