# Beside a float vector or scalar, the GPU uses only the first value of a constant vector. Also in Sub, Mul, Div, AddN,
# Atan2, FloorDiv, FloorMod, Maximum, Minimum, SquaredDifference and the comparisons.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Add-constant-vector-gives-its-first-value-on-gpu --backend gpu
operands:
  x: {shape: [2]}
operations:
  - {type: Add, inputs: [x, [10, 20]], output: y}
test: {inputs: {x: {values: [1, 2]}}, outputs: {y: {values: [11, 22]}}}
