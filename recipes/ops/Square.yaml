# x times x.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [1, 4, 4, 8]}
operations:
  - {type: Square, inputs: [x], output: y}
