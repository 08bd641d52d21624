# If a constant of rank 2 makes a row of a vector, the GPU reads only the first value of that vector. Also in Mul,
# Maximum, Minimum, RightShift, LogicalOr and the comparisons.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Add-vector-that-gains-an-axis-loses-values-on-gpu --backend gpu
operands:
  x: {shape: [2]}
operations:
  - {type: Add, inputs: [x, [[10]]], output: y}
test: {inputs: {x: {values: [1, 2]}}, outputs: {y: {values: [[11, 12]]}}}
