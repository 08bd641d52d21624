# LiteRT's own kernel multiplies the query by the scale in its place, and a later operator reads that.
# Fails on: litert, litert-optimized
# Repeat: chef test --suite known-faults -k odml.scaled_dot_product_attention-overwrites-query --backend litert
operands:
  query: {shape: [1, 1, 1, 1]}
  entry: {shape: [1, 1, 1, 1], constant: 1}
operations:
  - {type: odml.scaled_dot_product_attention, inputs: [query, entry, entry, entry], output: h, options: {scale: 0.5}}
  - {type: Add, inputs: [query, h], output: y}
test: {inputs: {query: {constant: 4}}, outputs: {y: {values: [5]}}}
