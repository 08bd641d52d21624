# The GPU crashes on a depth multiplier above 1 if the filter is no constant.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k DepthwiseConv2D-fed-filter-with-multiplier-crashes-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 1, 1]}
  w: {shape: [1, 1, 1, 2]}
operations:
  - {type: DepthwiseConv2D, inputs: [x, w, [0, 0]], output: y}
test: {inputs: {x: {values: [10]}, w: {values: [1, 2]}}, outputs: {y: {values: [10, 20]}}}
