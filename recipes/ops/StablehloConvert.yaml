# Floats to integers, cut toward zero. The result declares its type.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
  y: {type: int32}
operations:
  - {type: StablehloConvert, inputs: [x], output: y}
