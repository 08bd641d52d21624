# Odd numbers of draws for several rows, and logits whose exponentials overflow or vanish unless they are shifted.
matrix:
  form:
    rows: {shape: [3, 5], draws: 33, seed2: 11, logits: [-2, 2]}
    300-classes: {shape: [1, 300], draws: 40, seed2: 0, logits: [-2, 2]}
    large-logits: {shape: [2, 4], draws: 17, seed2: -5, logits: [1000, 1002]}
    all-negative: {shape: [9, 3], draws: 1, seed2: 11, logits: [-1002, -1000]}
  type: [int32, int64]
operands:
  logits: {shape: $form.shape}
  y: {type: $type}
operations:
  - {type: Multinomial, inputs: [logits, $form.draws], output: y, options: {seed: $form.draws, seed2: $form.seed2}}
test:
  inputs: {logits: {uniform: $form.logits}}
