# Three columns of one row, for each of four pairs of start indices.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [5, 6]}
  starts: {type: int32, shape: [4, 2]}
operations:
  - type: StablehloGather
    inputs: [x, starts]
    output: y
    options:
      offset_dims: [1]
      collapsed_slice_dims: [0]
      start_index_map: [0, 1]
      index_vector_dim: 1
      slice_sizes: [1, 3]
