# The GPU does not compute an ArgMax of booleans. Its shader does not compile, and the run reports no error.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k ArgMax-of-bool-is-not-computed-on-gpu --backend gpu
operands:
  x: {type: bool, shape: [2, 2]}
operations:
  - {type: ArgMax, inputs: [x, 1], output: y, options: {output_type: int32}}
test: {inputs: {x: {values: [[true, false], [false, true]]}}, outputs: {y: {values: [0, 1]}}}
