# Floats to integers, cut toward zero.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
operations:
  - {type: Cast, inputs: [x], output: y, options: {out_data_type: int32}}
