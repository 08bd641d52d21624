# Keys with a second input, in rows of 1 and around powers of two. Only a stable sort gets equal keys.
matrix:
  rows:
    single: {shape: [1, 9], dimension: 0}
    sixteen: {shape: [2, 16, 3], dimension: -2}
    long: {shape: [2, 257], dimension: 1}
  keys:
    stable: {type: int32, values: [-3, 3], is_stable: true}
    distinct: {type: float32, values: [-9, 9], is_stable: false}
  order: {ascending: STABLEHLO_COMPARISON_DIRECTION_LT, descending: STABLEHLO_COMPARISON_DIRECTION_GT}
exclude:
  - {rows: single, order: descending}
operands:
  keys: {type: $keys.type, shape: $rows.shape}
  values: {shape: $rows.shape}
operations:
  - type: StablehloSort
    inputs: [keys, values]
    outputs: [sorted_keys, sorted_values]
    options: {dimension: $rows.dimension, is_stable: $keys.is_stable, comparator: by_key}
graphs:
  by_key:
    inputs: [a, b, of_a, of_b]
    operands: {a: {type: $keys.type}, b: {type: $keys.type}, of_a: {}, of_b: {}}
    operations: [{type: StablehloCompare, inputs: [a, b], output: y, options: {comparison_direction: $order}}]
test:
  inputs: {keys: {uniform: $keys.values}}
