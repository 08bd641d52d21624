# The GPU aborts if the filter is a constant and the bias is not. Also in DepthwiseConv2D and FullyConnected.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Conv2D-fed-bias-aborts-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 2, 1]}
  bias: {shape: [1]}
  w: {shape: [1, 1, 1, 1], values: [2]}
operations:
  - {type: Conv2D, inputs: [x, w, bias], output: y}
test: {inputs: {x: {values: [1, 2]}, bias: {values: [10]}}, outputs: {y: {values: [12, 14]}}}
