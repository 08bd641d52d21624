# Each way for heads to share keys, each axis of the mask, and logits that would overflow exp.
matrix:
  form:
    multi-head: {query: [2, 1, 3, 17], key: [2, 9, 3, 17], mask: [2, 1, 1, 9], options: {}}
    grouped: {query: [1, 1, 6, 8], key: [1, 33, 2, 8], mask: [1, 6, 1, 33], options: {scale: 0.3}}
    multi-query: {query: [1, 5, 4, 3], key: [1, 7, 1, 3], mask: [1, 1, 5, 7], options: {}}
    shared-by-batches: {query: [3, 2, 2, 5], key: [1, 4, 1, 5], mask: [3, 2, 2, 4], options: {scale: 1}}
    large-logits: {query: [1, 4, 2, 16], key: [1, 6, 1, 16], mask: [1, 1, 1, 6], options: {scale: 12}}
operands:
  query: {shape: $form.query}
  key: {shape: $form.key}
  value: {shape: $form.key}
  mask: {shape: $form.mask}
operations:
  - {type: odml.scaled_dot_product_attention, inputs: [query, key, value, mask], output: y, options: $form.options}
test: {inputs: {query: {uniform: [-2, 2]}, key: {uniform: [-2, 2]}, mask: {uniform: [-2, 2]}}}
