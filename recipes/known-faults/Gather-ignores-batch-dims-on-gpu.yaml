# With `batch_dims`, the GPU gathers other elements.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Gather-ignores-batch-dims-on-gpu --backend gpu
operands:
  x: {shape: [2, 2]}
operations:
  - {type: Gather, inputs: [x, [1, 0]], output: y, options: {axis: 1, batch_dims: 1}}
test: {inputs: {x: {values: [[1, 2], [3, 4]]}}, outputs: {y: {values: [2, 3]}}}
