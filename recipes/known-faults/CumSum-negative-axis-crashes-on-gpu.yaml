# The GPU crashes on a CumSum with a negative axis.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k CumSum-negative-axis-crashes-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 1, 2]}
operations:
  - {type: CumSum, inputs: [x, -1], output: y}
test: {inputs: {x: {values: [1, 2]}}, outputs: {y: {values: [1, 3]}}}
