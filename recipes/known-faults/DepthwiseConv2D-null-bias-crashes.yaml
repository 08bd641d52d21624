# TFLM crashes on a DepthwiseConv2D whose optional bias is listed as absent.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k DepthwiseConv2D-null-bias-crashes --backend tflm
operands:
  x: {shape: [1, 1, 2, 1]}
  filter: {shape: [1, 1, 1, 1], values: [2]}
operations:
  - {type: DepthwiseConv2D, inputs: [x, filter, null], output: y}
test: {inputs: {x: {values: [1, 3]}}, outputs: {y: {values: [2, 6]}}}
