# XNNPACK takes an int8 FullyConnected whose scales give a multiplier of 256 or more, and then fails to prepare it.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k FullyConnected-large-multiplier-fails --backend xnnpack
operands:
  x: {type: int8, shape: [2, 1], quant: {scale: 1}}
  weights: {type: int8, values: [[1]], quant: {scale: 1}}
  y: {quant: {scale: 0.00390625}}
operations:
  - {type: FullyConnected, inputs: [x, weights], output: y}
test: {inputs: {x: {values: [-1, 1]}}, outputs: {y: {values: [[-128], [127]]}}}
