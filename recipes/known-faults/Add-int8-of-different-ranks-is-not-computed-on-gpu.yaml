# The GPU does not compute an 8-bit op on two inputs of different ranks, nor the rest of the model. Its shader does not
# compile, and the run reports no error. Also in Sub, Mul, Div, Maximum, Minimum and SquaredDifference.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Add-int8-of-different-ranks-is-not-computed-on-gpu --backend gpu
operands:
  x: {type: int8, shape: [1, 2], quant: {scale: 1}}
  z: {type: int8, shape: [2], quant: {scale: 1}}
  y: {quant: {scale: 1}}
operations:
  - {type: Add, inputs: [x, z], output: y}
test: {inputs: {x: {values: [[1, 2]]}, z: {values: [10, 20]}}, outputs: {y: {values: [[11, 22]]}}}
