# The GPU lays a constant vector of conditions along the first axis of a matrix, not the last.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k SelectV2-condition-vector-takes-wrong-axis-on-gpu --backend gpu
operands:
  x: {shape: [2, 2]}
operations:
  - {type: SelectV2, inputs: [[false, true], x, [[5, 6], [7, 8]]], output: y}
test: {inputs: {x: {values: [[1, 2], [3, 4]]}}, outputs: {y: {values: [[5, 2], [7, 4]]}}}
