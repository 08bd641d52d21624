# The sums of three runs of rows.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [6, 4]}
operations:
  - {type: SegmentSum, inputs: [x, [0, 0, 1, 2, 2, 2]], output: y}
