# If all the values along the last axis are negative, the GPU's ArgMax gives an index past the end.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k ArgMax-of-negative-values-points-past-end-on-gpu --backend gpu
operands:
  x: {shape: [2, 2]}
operations:
  - {type: ArgMax, inputs: [x, 1], output: y, options: {output_type: int32}}
test: {inputs: {x: {values: [[-1, -2], [-2, -1]]}}, outputs: {y: {values: [0, 1]}}}
