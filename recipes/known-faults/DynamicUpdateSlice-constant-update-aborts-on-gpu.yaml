# The GPU aborts on a constant where it expects a computed tensor: the input or update here, the ids of EmbeddingLookup,
# and the indices of OneHot.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k DynamicUpdateSlice-constant-update-aborts-on-gpu --backend gpu
operands:
  x: {shape: [2]}
  start: {type: int32, shape: [1]}
operations:
  - {type: DynamicUpdateSlice, inputs: [x, [9], start], output: y}
test: {inputs: {x: {values: [1, 2]}, start: {values: [1]}}, outputs: {y: {values: [1, 9]}}}
