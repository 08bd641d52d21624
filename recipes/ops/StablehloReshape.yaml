# The same elements in the shape that the result declares.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
  y: {shape: [4, 6]}
operations:
  - {type: StablehloReshape, inputs: [x], output: y}
