# Floats to integers, cut toward zero.
operands:
  x: {shape: [4, 8]}
operations:
  - {type: Cast, inputs: [x], output: y, options: {out_data_type: int32}}
