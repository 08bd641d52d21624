# If the filter is no constant, the GPU gives every group the channels of the first.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Conv2D-fed-filter-ignores-groups-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 1, 2]}
  w: {shape: [2, 1, 1, 1]}
operations:
  - {type: Conv2D, inputs: [x, w, [0, 0]], output: y}
test: {inputs: {x: {values: [10, 30]}, w: {values: [1, 2]}}, outputs: {y: {values: [10, 60]}}}
