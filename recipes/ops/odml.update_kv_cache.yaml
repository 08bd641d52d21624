# Each run stores one key and one value in the second layer's caches, which hold 6 entries.
matrix: {precision: [float32]}
precision: $precision
operands:
  positions: {type: int64, shape: [1]}
  key: {shape: [1, 1, 2, 4]}  # batch, new entries, heads, depth
  value: {shape: [1, 1, 2, 4]}
operations:
  - type: odml.update_kv_cache
    inputs: [positions, key, value]
    outputs: [keys, values]
    options: {kv_cache_max: 6, num_layers: 2, layer_index: 1}
