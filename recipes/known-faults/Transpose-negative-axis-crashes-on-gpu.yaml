# The GPU crashes on a negative axis in the permutation, even if it would refuse another operator of the model.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Transpose-negative-axis-crashes-on-gpu --backend gpu
operands:
  x: {shape: [1, 2]}
operations:
  - {type: Transpose, inputs: [x, [-1, 0]], output: y}
test: {inputs: {x: {values: [[1, 2]]}}, outputs: {y: {values: [[1], [2]]}}}
