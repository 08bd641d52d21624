# The product over the middle axis.
matrix: {precision: [float32, float16, int8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ReduceProd, inputs: [x, [1]], output: y}
