# Adds three rows of updates to x, two of them to the same row.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [5, 4]}
  updates: {shape: [3, 4]}
operations:
  - type: StablehloScatter
    inputs: [x, [[3], [0], [3]], updates]
    output: y
    options:
      update_window_dims: [1]
      inserted_window_dims: [0]
      scatter_dims_to_operand_dims: [0]
      index_vector_dim: 1
      update_computation_subgraph_index: add
graphs:
  add:
    operands:
      old: {shape: []}
      update: {shape: []}
    operations:
      - {type: StablehloAdd, inputs: [old, update], output: new}
