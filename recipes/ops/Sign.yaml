# -1, 0 or 1.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Sign, inputs: [x], output: y}
