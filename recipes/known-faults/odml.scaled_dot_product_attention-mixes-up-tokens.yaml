# With several groups and several tokens, LiteRT's own kernel transposes the softmax and the query once too often.
# Fails on: litert, litert-optimized
# Repeat: chef test --suite known-faults -k odml.scaled_dot_product_attention-mixes-up-tokens --backend litert
operands:
  query: {shape: [1, 2, 2, 1]}
  key: {shape: [1, 2, 2, 1], constant: 0}
  value: {shape: [1, 2, 2, 1]}
  mask: {shape: [1, 1, 2, 2], values: [0, -.inf, 0, 0]}
operations:
  - {type: odml.scaled_dot_product_attention, inputs: [query, key, value, mask], output: y}
test: {inputs: {query: {constant: 1}, value: {values: [1, 2, 3, 4]}}, outputs: {y: {values: [1, 2, 2, 3]}}}
