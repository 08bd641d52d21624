# The GPU looks at a row only up to its last multiple of 4, and crashes on a row of fewer than 4.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k TopKV2-misses-last-values-on-gpu --backend gpu
operands:
  x: {shape: [1, 5]}
operations:
  - {type: TopKV2, inputs: [x, 1], outputs: [y, index]}
test: {inputs: {x: {values: [[1, 2, 3, 4, 5]]}}, outputs: {y: {values: [[5]]}}}
