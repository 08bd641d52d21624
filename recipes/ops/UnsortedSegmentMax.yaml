# The maximum of the rows in each of three segments. The row with a negative id is left out.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [7, 4]}
operations:
  - {type: UnsortedSegmentMax, inputs: [x, [2, 0, 1, -1, 2, 0, 2], 3], output: y}
