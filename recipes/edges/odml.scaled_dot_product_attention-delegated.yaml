# Several groups with several tokens, and logits that a cap bends. LiteRT's own kernel gets both wrong.
matrix:
  form:
    grouped-tokens: {query: [2, 3, 6, 4], key: [2, 5, 3, 4], mask: [1, 1, 3, 5], options: {}}
    capped: {query: [1, 3, 2, 8], key: [1, 6, 1, 8], mask: [1, 1, 3, 6], options: {scale: 0.5, logit_cap: 1.5}}
operands:
  query: {shape: $form.query}
  key: {shape: $form.key}
  value: {shape: $form.key}
  mask: {shape: $form.mask}
operations:
  - {type: odml.scaled_dot_product_attention, inputs: [query, key, value, mask], output: y, options: $form.options}
test: {arithmetic: xnnpack, inputs: {query: {uniform: [-2, 2]}, key: {uniform: [-2, 2]}, mask: {uniform: [-2, 2]}}}
