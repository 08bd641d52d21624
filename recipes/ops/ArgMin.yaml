# The index of the smallest element along the middle axis, as int32.
operands:
  x: {shape: [2, 3, 4]}
operations:
  - {type: ArgMin, inputs: [x, 1], output: y, options: {output_type: int32}}
