# The GPU does not compute a Pad of int32. Its shader does not compile, and the run reports no error. Also in int16.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Pad-int32-gives-zeros-on-gpu --backend gpu
operands:
  x: {type: int32, shape: [1, 1, 2, 1]}
operations:
  - {type: Pad, inputs: [x, [[0, 0], [0, 0], [1, 0], [0, 0]]], output: y}
test: {inputs: {x: {values: [5, 6]}}, outputs: {y: {values: [0, 5, 6]}}}
