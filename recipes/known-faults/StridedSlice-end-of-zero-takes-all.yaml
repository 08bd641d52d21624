# XNNPACK takes an `end` of 0 for the end of the axis, and gives every element where there should be none.
# Fails on: xnnpack, litert-default, gpu
# Repeat: chef test --suite known-faults -k StridedSlice-end-of-zero-takes-all --backend xnnpack
operands:
  x: {shape: [2]}
operations:
  - {type: StridedSlice, inputs: [x, [0], [0], [1]], output: none}
  - {type: Concatenation, inputs: [none, x], output: y}
test: {inputs: {x: {values: [1, 2]}}, outputs: {y: {values: [1, 2]}}}
