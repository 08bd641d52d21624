# The GPU gives NaN for a whole power of a negative base. For 0 to the power of 0, an NVIDIA H200 gives NaN and lavapipe
# 0.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Pow-of-negative-base-gives-nan-on-gpu --backend gpu
operands:
  x: {shape: [1, 3]}
operations:
  - {type: Pow, inputs: [x, [[3, 0, 3]]], output: y}
test: {inputs: {x: {values: [[-2, 0, 2]]}}, outputs: {y: {values: [[-8, 1, 8]]}}}
