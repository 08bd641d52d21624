# TFLM does not refuse sparse weights, and reads the stored values as dense ones. Here the weights are [[0], [1]].
# Fails on: tflm, gpu
# Repeat: chef test --suite known-faults -k FullyConnected-sparse-weights-read-as-dense --backend tflm
operands:
  x: {shape: [1]}
  weights: {shape: [2, 1], bytes: !!binary AACAPw==, sparsity: {traversal_order: [0, 1], dim_metadata: [{format: DENSE, dense_size: 2}, {format: SPARSE_CSR, array_segments: {dim: [0, 0, 1], type: INT32VEC}, array_indices: {dim: [0], type: INT32VEC}}]}}
operations:
  - {type: FullyConnected, inputs: [x, weights, null], output: y}
test: {inputs: {x: {values: [3]}}, outputs: {y: {values: [[0, 3]]}}}
