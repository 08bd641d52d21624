# For a reduction of 128 values over batch, height and width, the GPU asks for a deeper workgroup than an NVIDIA H200
# has, and the run reports no error. Also in ReduceProd and ReduceMax.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Sum-over-batch-and-long-axes-is-not-computed-on-gpu --backend gpu
# Varies: with the GPU's limits. It fails on an NVIDIA H200, and passes on lavapipe.
operands:
  x: {shape: [1, 128, 1, 1]}
operations:
  - {type: Sum, inputs: [x, [0, 1, 2]], output: y}
test: {inputs: {x: {constant: 1}}, outputs: {y: {values: [128]}}}
