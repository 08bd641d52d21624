# Reverses the first 5, 0 and 3 steps of three sequences.
matrix: {precision: [float32, float16, uint8, int16]}
precision: $precision
operands:
  x: {shape: [3, 5, 2]}
operations:
  - {type: ReverseSequence, inputs: [x, [5, 0, 3]], output: y, options: {batch_dim: 0, seq_dim: 1}}
