# With sparse int8 weights and float inputs, LiteRT takes the input's last axis for the length of a row.
# That is wrong where a row spans several axes. Here the weights are 1 to 16.
# Fails on: litert, litert-optimized, litert-default, gpu
# Repeat: chef test --suite known-faults -k FullyConnected-sparse-hybrid-misreads-rows --backend litert
operands:
  x: {shape: [4, 8]}
  weights: {type: int8, shape: [1, 16], bytes: !!binary AQIDBAUGBwgJCgsMDQ4PEA==, quant: {scale: 1}, sparsity: {traversal_order: [0, 1, 2], block_map: [1], dim_metadata: [{format: DENSE, dense_size: 1}, {format: SPARSE_CSR, array_segments: {dim: [0, 1], type: INT32VEC}, array_indices: {dim: [0], type: INT32VEC}}, {format: DENSE, dense_size: 16}]}}
operations:
  - {type: FullyConnected, inputs: [x, weights, null], output: y}
test: {inputs: {x: {values: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2]}}, outputs: {y: {values: [136, 272]}}}
