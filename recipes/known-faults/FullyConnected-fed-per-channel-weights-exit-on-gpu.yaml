# The GPU ends the process on weights that have a scale for each channel and are no constant.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k FullyConnected-fed-per-channel-weights-exit-on-gpu --backend gpu
operands:
  x: {type: int8, shape: [1, 1], quant: {scale: 1}}
  w: {type: int8, shape: [2, 1], quant: {scale: [1, 2], quantized_dimension: 0}}
  y: {quant: {scale: 1}}
operations:
  - {type: FullyConnected, inputs: [x, w, null], output: y}
test: {inputs: {x: {values: [[10]]}, w: {values: [[3], [4]]}}, outputs: {y: {values: [[30, 80]]}}}
