# The GPU lays an int32 or bool constant vector along the first axis of a matrix, not the last. Also in Div, Maximum,
# RightShift, LogicalAnd and the comparisons.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Mul-int32-constant-vector-takes-wrong-axis-on-gpu --backend gpu
operands:
  x: {type: int32, shape: [2, 2]}
operations:
  - {type: Mul, inputs: [x, [10, 100]], output: y}
test: {inputs: {x: {values: [[1, 2], [3, 4]]}}, outputs: {y: {values: [[10, 200], [30, 400]]}}}
