# One block in a row or several, on either side of the 64 elements that kernels unroll, and with an irrational factor.
matrix:
  form:
    identity:   {x: [3, 5], size: 1, signs: [1]}
    pairs:      {x: [3, 6], size: 2, signs: [1, 1]}
    short:      {x: [2, 3, 96], size: 32, signs: []}
    unrolled:   {x: [2, 64], size: 64, signs: []}
    two-levels: {x: [1, 2, 256], size: 128, signs: []}
    long:       {x: [1, 2048], size: 2048, signs: []}
operands:
  x: {shape: $form.x}
operations:
  - type: aeq.hadamard_rotation
    inputs: [x]
    output: y
    options: {hadamard_size: $form.size, random_binary_vector: $form.signs}
