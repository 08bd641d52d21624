# The GPU rounds an int32 constant of one value to float32. Also in Sub, RightShift and the comparisons.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Add-int32-constant-is-rounded-on-gpu --backend gpu
operands:
  x: {type: int32, shape: [1]}
operations:
  - {type: Add, inputs: [x, [16777217]], output: y}
test: {inputs: {x: {values: [2]}}, outputs: {y: {values: [16777219]}}}
