# The GPU shifts a tensor of rank 3 by one along its first axis, even where nothing is to be padded. Also in PadV2.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Pad-of-rank-3-is-shifted-on-gpu --backend gpu
operands:
  x: {shape: [2, 1, 1]}
operations:
  - {type: Pad, inputs: [x, [[0, 0], [0, 0], [0, 0]]], output: y}
test: {inputs: {x: {values: [5, 6]}}, outputs: {y: {values: [5, 6]}}}
