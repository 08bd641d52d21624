# The GPU ends the process on some operators that read one tensor twice. Also in Select, SelectV2, DynamicUpdateSlice
# and BatchMatMul; a Pack of longer vectors is right.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Pack-same-tensor-twice-exits-on-gpu --backend gpu
operands:
  x: {shape: [1]}
operations:
  - {type: Pack, inputs: [x, x], output: y}
test: {inputs: {x: {values: [3]}}, outputs: {y: {values: [[3], [3]]}}}
