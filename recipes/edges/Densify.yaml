# Sparse constants with empty rows and full ones, stored by rows, by columns, and in blocks.
matrix:
  form:
    rows: {type: $type, values: [[0, 0, 0], [1, -2, 3], [0, 0, -6], [7, 0, 0]], make_sparse: true}
    rank3: {type: $type, values: [[[0, 1, 0], [0, 0, 0]], [[-2, 0, 3], [0, 0, -4]]], make_sparse: true}
    columns:
      type: $type
      values: [[1, 0, 0], [0, 0, 3], [0, 0, -4], [-2, 0, 0]]
      sparsity:
        traversal_order: [1, 0]
        dim_metadata:
          - {format: DENSE, dense_size: 3}
          - {format: SPARSE_CSR, array_segments: {dim: [0, 2, 2, 4], type: UINT8VEC},
             array_indices: {dim: [0, 3, 1, 2], type: UINT8VEC}}
    blocks:
      type: $type
      values: [[1, 2, 3, 0, 0, 0, -1, -2, -3], [4, 5, 6, 0, 0, 0, -4, -5, -6],
               [0, 0, 0, 7, 0, 8, 0, 0, 0], [0, 0, 0, 9, -7, -8, 0, 0, 0]]
      sparsity:
        traversal_order: [0, 1, 2, 3]
        block_map: [0, 1]
        dim_metadata:
          - {format: DENSE, dense_size: 2}
          - {format: SPARSE_CSR, array_segments: {dim: [0, 2, 3], type: INT32VEC},
             array_indices: {dim: [0, 2, 1], type: UINT16VEC}}
          - {format: DENSE, dense_size: 2}
          - {format: DENSE, dense_size: 3}
  type: [float32, float16, int8]
operands:
  sparse: $form
operations:
  - {type: Densify, inputs: [sparse], output: y}
