# The GPU takes a model with an empty tensor, and crashes. Also in Concatenation.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Abs-of-empty-tensor-crashes-on-gpu --backend gpu
operands:
  x: {shape: [0]}
operations:
  - {type: Abs, inputs: [x], output: y}
