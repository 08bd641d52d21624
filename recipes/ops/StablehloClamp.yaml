# x, held between two scalars. The lower bound comes first.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
operations:
  - {type: StablehloClamp, inputs: [-3, x, 4], output: y}
