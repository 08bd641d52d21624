# The GPU ends the process on a table of rank 3, in place of refusing it.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k EmbeddingLookup-table-of-rank-3-exits-on-gpu --backend gpu
operands:
  ids: {type: int32, shape: [1]}
  table: {values: [[[1, 2]], [[3, 4]]]}
operations:
  - {type: EmbeddingLookup, inputs: [ids, table], output: y}
test: {inputs: {ids: {values: [1]}}, outputs: {y: {values: [[[3, 4]]]}}}
