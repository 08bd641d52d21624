# Two layers that must not meet, at positions that fill the cache, shift it, and pass all that it holds.
matrix:
  form:
    anywhere: {key: [1, 1, 2, 3], count: 1, size: 4, positions: [0, 3], layers: 2, layer: 1}
    shifting: {key: [1, 2, 1, 17], count: 2, size: 5, positions: [3, 6], layers: 4, layer: 3}
    full: {key: [1, 3, 3, 1], count: 3, size: 3, positions: [0, 0], layers: 3, layer: 1}
    far: {key: [1, 1, 2, 4], count: 1, size: 3, positions: [5, 5], layers: 3, layer: 2}
operands:
  positions: {type: int64, shape: [$form.count]}
  a: {shape: $form.key}
  b: {shape: $form.key}
operations:
  - type: odml.update_kv_cache
    inputs: [positions, a, b]
    outputs: [keys, values]
    options: {kv_cache_max: $form.size, num_layers: $form.layers, layer_index: 0}
  - type: odml.update_kv_cache
    inputs: [positions, b, a]
    outputs: [other_keys, other_values]
    options: {kv_cache_max: $form.size, num_layers: $form.layers, layer_index: $form.layer}
test: {inputs: {positions: {uniform: $form.positions}}}
