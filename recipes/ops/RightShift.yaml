# Each column is shifted by its own count. The sign is kept.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: int32, shape: [8, 4]}
operations:
  - {type: RightShift, inputs: [x, [0, 1, 3, 31]], output: y}
