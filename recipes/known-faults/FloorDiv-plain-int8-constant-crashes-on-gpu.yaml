# The GPU crashes on an 8-bit constant of several values without a scale. Also in FloorMod and RightShift.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k FloorDiv-plain-int8-constant-crashes-on-gpu --backend gpu
operands:
  x: {type: int8, shape: [1, 2]}
operations:
  - {type: FloorDiv, inputs: [x, [[2, 3]]], output: y}
test: {inputs: {x: {values: [[10, 20]]}}, outputs: {y: {values: [[5, 6]]}}}
