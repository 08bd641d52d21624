# What a division that is cut toward zero leaves of x. It has the sign of x.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [8, 4]}
operations:
  - {type: StablehloRemainder, inputs: [x, {shape: [8, 4], uniform: [0.5, 2]}], output: y}
