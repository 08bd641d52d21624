# Of an input of rank 1, the GPU uses only the first value.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k FullyConnected-of-vector-takes-first-value-on-gpu --backend gpu
operands:
  x: {shape: [2]}
operations:
  - {type: FullyConnected, inputs: [x, [[10, 100]], null], output: y}
test: {inputs: {x: {values: [1, 2]}}, outputs: {y: {values: [[210]]}}}
