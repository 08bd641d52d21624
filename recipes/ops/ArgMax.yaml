# The index of the largest element along the last axis, as int32.
matrix: {precision: [float32, float16, int8, uint8]}
precision: $precision
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ArgMax, inputs: [x, -1], output: y, options: {output_type: int32}}
