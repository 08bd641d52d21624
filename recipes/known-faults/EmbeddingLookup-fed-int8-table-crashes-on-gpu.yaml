# The GPU crashes on an int8 table that is no constant.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k EmbeddingLookup-fed-int8-table-crashes-on-gpu --backend gpu
operands:
  ids: {type: int32, shape: [1]}
  table: {type: int8, shape: [2, 2], quant: {scale: 1}}
operations:
  - {type: EmbeddingLookup, inputs: [ids, table], output: y}
test: {inputs: {ids: {values: [1]}, table: {values: [[10, 20], [30, 40]]}}, outputs: {y: {values: [[30, 40]]}}}
