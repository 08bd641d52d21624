# The last three rows, and every other column.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
operations:
  - type: StablehloSlice
    inputs: [x]
    output: y
    options: {start_indices: [1, 0], limit_indices: [4, 8], strides: [1, 2]}
