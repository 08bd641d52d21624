# The GPU does not compute a Concatenation of one input. Its shader does not compile, and the run reports no error.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Concatenation-of-one-input-gives-zeros-on-gpu --backend gpu
operands:
  x: {shape: [1, 2]}
operations:
  - {type: Concatenation, inputs: [x], output: y}
test: {inputs: {x: {values: [[1, 2]]}}, outputs: {y: {values: [[1, 2]]}}}
