# The GPU does not raise a negative start to 0, and so loses the update.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k DynamicUpdateSlice-does-not-clamp-start-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 3, 1]}
  update: {shape: [1, 1, 1, 1]}
  start: {type: int32, shape: [4]}
operations:
  - {type: DynamicUpdateSlice, inputs: [x, update, start], output: y}
test:
  inputs: {x: {values: [1, 2, 3]}, update: {values: [9]}, start: {values: [0, 0, -1, 0]}}
  outputs: {y: {values: [9, 2, 3]}}
