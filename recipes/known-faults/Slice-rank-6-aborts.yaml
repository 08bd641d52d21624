# TFLM aborts on a Slice of more than five dimensions, where it should refuse it.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k Slice-rank-6-aborts --backend tflm
operands:
  x: {shape: [1, 1, 1, 1, 1, 3]}
operations:
  - {type: Slice, inputs: [x, [0, 0, 0, 0, 0, 1], [1, 1, 1, 1, 1, 2]], output: y}
test: {inputs: {x: {values: [1, 2, 3]}}, outputs: {y: {values: [2, 3]}}}
