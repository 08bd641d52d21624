# Two new keys and values go into caches of 6 entries, which the caller keeps.
matrix: {precision: [float32]}
precision: $precision
operands:
  key_cache: {shape: [1, 6, 2, 4]}  # batch, entries, heads, depth
  value_cache: {shape: [1, 6, 2, 4]}
  positions: {type: int32, shape: [2]}
  key: {shape: [1, 2, 2, 4]}
  value: {shape: [1, 2, 2, 4]}
operations:
  - type: odml.update_external_kv_cache
    inputs: [key_cache, value_cache, positions, key, value]
    outputs: [keys, values]
