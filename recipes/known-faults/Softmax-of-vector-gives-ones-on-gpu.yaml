# The GPU takes each value of a vector for a row of its own, and so gives ones.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Softmax-of-vector-gives-ones-on-gpu --backend gpu
operands:
  x: {shape: [2]}
operations:
  - {type: Softmax, inputs: [x], output: y}
test: {inputs: {x: {values: [0, 1]}}, outputs: {y: {values: [0.26894142, 0.7310586]}}}
