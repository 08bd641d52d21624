# With SAME padding and a stride, the GPU's result is shifted by one at some sizes: from 2 to 3 it is, and from 2 to 4
# it is not.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k TransposeConv-same-padding-is-shifted-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 2, 1]}
  w: {shape: [1, 1, 3, 1], values: [1, 2, 3]}
operations:
  - {type: TransposeConv, inputs: [[1, 1, 3, 1], w, x], output: y, options: {padding: SAME, stride_w: 2}}
test: {inputs: {x: {values: [1, 10]}}, outputs: {y: {values: [2, 13, 20]}}}
