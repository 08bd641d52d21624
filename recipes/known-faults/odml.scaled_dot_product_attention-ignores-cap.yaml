# LiteRT's own kernel does not read logit_cap. Both logits should be capped to 1.
# Fails on: litert, litert-optimized
# Repeat: chef test --suite known-faults -k odml.scaled_dot_product_attention-ignores-cap --backend litert
operands:
  query: {shape: [1, 1, 1, 1]}
  key: {shape: [1, 2, 1, 1], values: [20, 40]}
  value: {shape: [1, 2, 1, 1], values: [2, 4]}
operations:
  - {type: odml.scaled_dot_product_attention, inputs: [query, key, value, [[[[0, 0]]]]], output: y, options: {logit_cap: 1}}
test: {inputs: {query: {constant: 1}}, outputs: {y: {values: [3]}}}
