# The three largest elements of each row, and their indices. Only the shape of the result says how many.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [2, 10]}
  values: {shape: [2, 3]}
operations:
  - {type: CustomCallTopK, inputs: [x], outputs: [values, indices]}
