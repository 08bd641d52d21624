# The reference kernel crashes on a uint8 FullyConnected with an int16 result and no bias.
# Fails on: litert
# Repeat: chef test --suite known-faults -k FullyConnected-uint8-to-int16-without-bias-crashes --backend litert
operands:
  x: {type: uint8, shape: [1, 1], quant: {scale: 1}}
  weights: {type: uint8, values: [[2], [4]], quant: {scale: 1}}
  y: {type: int16, quant: {scale: 2}}
operations:
  - {type: FullyConnected, inputs: [x, weights, null], output: y}
test: {inputs: {x: {values: [10]}}, outputs: {y: {values: [10, 20]}}}
