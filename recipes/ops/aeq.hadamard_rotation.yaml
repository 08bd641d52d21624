# Rotates each row in two blocks of 8.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [3, 16]}
operations:
  - type: aeq.hadamard_rotation
    inputs: [x]
    output: y
    options: {hadamard_size: 8, random_binary_vector: [1, 1, 1, 1, 1, 1, 1, 1]}
