# Each row comes from a where its condition is true, and from b where not.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  condition: {type: bool, shape: [8]}
  a: {shape: [8, 4]}
  b: {shape: [8, 4]}
operations:
  - {type: Select, inputs: [condition, a, b], output: y}
