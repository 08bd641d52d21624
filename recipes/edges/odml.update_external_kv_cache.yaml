# Positions at both ends, with gaps, repeated, and padded with zeros, which end the list.
matrix:
  at:
    first: {positions: [0, 1, 2, 3]}
    last: {positions: [3, 4, 5, 6]}
    gaps: {positions: [0, 2, 3, 6]}
    repeated: {positions: [1, 4, 4, 5]}
    padded: {positions: [2, 3, 0, 0]}
    falling: {positions: [5, 1, 2, 6]}
operands:
  key_cache: {shape: [1, 7, 2, 3]}
  value_cache: {shape: [1, 7, 2, 3]}
  key: {shape: [1, 4, 2, 3]}
  value: {shape: [1, 4, 2, 3]}
operations:
  - type: odml.update_external_kv_cache
    inputs: [key_cache, value_cache, $at.positions, key, value]
    outputs: [keys, values]
