# The GPU reverses a last axis of 5 as if it were padded to 8, and so loses values. One of 3 or 8 is right.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k ReverseV2-of-5-channels-loses-values-on-gpu --backend gpu
operands:
  x: {shape: [1, 5]}
operations:
  - {type: ReverseV2, inputs: [x, [1]], output: y}
test: {inputs: {x: {values: [[1, 2, 3, 4, 5]]}}, outputs: {y: {values: [[5, 4, 3, 2, 1]]}}}
