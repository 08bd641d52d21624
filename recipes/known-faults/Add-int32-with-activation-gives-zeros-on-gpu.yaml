# The GPU does not compute an int32 op with a fused RELU. Its shader does not compile, and the run reports no error.
# Also in Sub, Mul and Div.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Add-int32-with-activation-gives-zeros-on-gpu --backend gpu
operands:
  x: {type: int32, shape: [1, 2]}
operations:
  - {type: Add, inputs: [x, 1], output: y, options: {activation: RELU}}
test: {inputs: {x: {values: [[1, 2]]}}, outputs: {y: {values: [[2, 3]]}}}
