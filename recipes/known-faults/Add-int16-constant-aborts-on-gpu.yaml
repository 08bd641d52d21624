# The GPU aborts on most int16 constants. Also in Sub, Mul, Div, FloorMod, Minimum, LessEqual, SelectV2 and
# Concatenation.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Add-int16-constant-aborts-on-gpu --backend gpu
operands:
  x: {type: int16, shape: [1, 2], quant: {scale: 1}}
  y: {quant: {scale: 1}}
operations:
  - {type: Add, inputs: [x, [[10, 20]]], output: y}
test: {inputs: {x: {values: [[1, 2]]}}, outputs: {y: {values: [[11, 22]]}}}
