# One step of a decoder: 4 heads in 2 groups attend to 6 entries, of which the mask hides the last two.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  query: {shape: [1, 1, 4, 8]}  # batch, tokens, heads, depth
  key: {shape: [1, 6, 2, 8]}    # batch, entries, groups, depth
  value: {shape: [1, 6, 2, 8]}
  mask: {shape: [1, 1, 1, 6], values: [0, 0, 0, 0, -.inf, -.inf]}
operations:
  - {type: odml.scaled_dot_product_attention, inputs: [query, key, value, mask], output: y, options: {scale: 0.02}}
