# If the first operand is an int32 constant of several values, the GPU swaps the operands. Also in FloorMod.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Sub-int32-constant-first-is-swapped-on-gpu --backend gpu
operands:
  x: {type: int32, shape: [1, 2]}
operations:
  - {type: Sub, inputs: [[[17, 19]], x], output: y}
test: {inputs: {x: {values: [[5, 8]]}}, outputs: {y: {values: [[12, 11]]}}}
