# Rounds to 16 levels from -2 to 5.5, and stays in float.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: FakeQuant, inputs: [x], output: y, options: {min: -2, max: 5.5, num_bits: 4}}
