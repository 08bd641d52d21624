# The columns of b after those of a.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  a: {shape: [4, 3]}
  b: {shape: [4, 5]}
operations:
  - {type: StablehloConcatenate, inputs: [a, b], output: y, options: {dimension: 1}}
