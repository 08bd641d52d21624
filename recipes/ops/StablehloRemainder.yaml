# What is left of x by a division that is cut toward zero. It has the sign of x.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
operations:
  - {type: StablehloRemainder, inputs: [x, {shape: [4, 8], constant: 3}], output: y}
