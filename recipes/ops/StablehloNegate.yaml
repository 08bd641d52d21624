# -x.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
operations:
  - {type: StablehloNegate, inputs: [x], output: y}
