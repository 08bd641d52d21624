# LiteRT takes an input of rank 4 for a matrix of its first two sizes, and copies the other elements as they are.
# Fails on: litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k aeq.hadamard_rotation-of-rank-4-is-left-out --backend litert-optimized
operands:
  x: {shape: [1, 1, 1, 4]}
operations:
  - {type: aeq.hadamard_rotation, inputs: [x], output: y, options: {hadamard_size: 4}}
test: {inputs: {x: {values: [1, 2, 3, 4]}}, outputs: {y: {values: [5, -1, -2, 0]}}}
