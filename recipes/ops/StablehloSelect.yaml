# a where the condition is true, and b elsewhere.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  condition: {type: bool, shape: [2, 4, 8]}
  a: {shape: [2, 4, 8]}
  b: {shape: [2, 4, 8]}
operations:
  - {type: StablehloSelect, inputs: [condition, a, b], output: y}
