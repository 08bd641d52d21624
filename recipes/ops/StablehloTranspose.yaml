# Moves the last dimension to the front.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: StablehloTranspose, inputs: [x], output: y, options: {permutation: [2, 0, 1]}}
