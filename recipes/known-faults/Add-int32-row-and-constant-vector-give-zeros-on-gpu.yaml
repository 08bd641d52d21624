# The GPU does not compute an op on one int32 row and a constant vector. Its shader does not compile, and the run
# reports no error. Also in Greater and NotEqual.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Add-int32-row-and-constant-vector-give-zeros-on-gpu --backend gpu
operands:
  x: {type: int32, shape: [1, 2]}
operations:
  - {type: Add, inputs: [x, [10, 20]], output: y}
test: {inputs: {x: {values: [[1, 2]]}}, outputs: {y: {values: [[11, 22]]}}}
