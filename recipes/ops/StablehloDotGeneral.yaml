# The scores of attention: in each of two heads, every query times every key.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  queries: {shape: [3, 2, 8]}
  keys: {shape: [5, 2, 8]}
operations:
  - type: StablehloDotGeneral
    inputs: [queries, keys]
    output: scores
    options:
      lhs_batching_dimensions: [1]
      rhs_batching_dimensions: [1]
      lhs_contracting_dimensions: [2]
      rhs_contracting_dimensions: [2]
