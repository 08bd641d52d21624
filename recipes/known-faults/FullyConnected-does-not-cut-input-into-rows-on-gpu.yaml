# The GPU does not reshape the input to rows as long as the weights'. It is wrong if the last axis is longer or shorter.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k FullyConnected-does-not-cut-input-into-rows-on-gpu --backend gpu
operands:
  x: {shape: [1, 2]}
operations:
  - {type: FullyConnected, inputs: [x, [[10]], null], output: y}
test: {inputs: {x: {values: [[1, 2]]}}, outputs: {y: {values: [[10], [20]]}}}
