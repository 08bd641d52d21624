# Ten draws among six classes for each row of logits.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  logits: {shape: [3, 6]}
operations:
  - {type: Multinomial, inputs: [logits, 10], output: classes, options: {seed: 7, seed2: 11}}
