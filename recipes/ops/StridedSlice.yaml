# x[1, 1::2, 4:0:-1]
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [3, 6, 5]}
operations:
  - type: StridedSlice
    inputs: [x, [1, 1, 4], [2, 0, 0], [1, 2, -1]]
    output: y
    options: {end_mask: 2, shrink_axis_mask: 1}
