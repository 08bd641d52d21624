# Along the first axis of a vector or matrix, the GPU gives the input back.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k CumSum-along-first-axis-sums-nothing-on-gpu --backend gpu
operands:
  x: {shape: [3]}
operations:
  - {type: CumSum, inputs: [x, 0], output: y}
test: {inputs: {x: {values: [1, 2, 4]}}, outputs: {y: {values: [1, 3, 7]}}}
