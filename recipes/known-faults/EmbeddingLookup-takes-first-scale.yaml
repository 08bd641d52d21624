# TFLM dequantizes every row of a table with the scale of the first.
# Fails on: tflm
# Repeat: chef test --suite known-faults -k EmbeddingLookup-takes-first-scale --backend tflm
operands:
  ids: {type: int32, shape: [2]}
  table: {type: int8, values: [[10], [10]], quant: {scale: [0.5, 2], quantized_dimension: 0}}
  y: {type: float32}
operations:
  - {type: EmbeddingLookup, inputs: [ids, table], output: y}
test: {inputs: {ids: {values: [0, 1]}}, outputs: {y: {values: [[5], [20]]}}}
