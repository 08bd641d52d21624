# XNNPACK takes multi-query attention with a batch of keys, and then fails to prepare. LiteRT's own kernel fails too.
# Fails on: xnnpack, litert-default, litert, litert-optimized
# Repeat: chef test --suite known-faults -k odml.scaled_dot_product_attention-batches-of-one-group-fail --backend xnnpack
operands:
  query: {shape: [2, 1, 1, 1]}
  key: {shape: [2, 2, 1, 1], constant: 0}
  value: {shape: [2, 2, 1, 1], values: [1, 3, 5, 7]}
operations:
  - {type: odml.scaled_dot_product_attention, inputs: [query, key, value, [[[[0, 0]]]]], output: y}
test: {inputs: {query: {constant: 1}}, outputs: {y: {values: [2, 6]}}}
