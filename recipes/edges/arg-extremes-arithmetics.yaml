# With a NaN in the first place, LiteRT passes over it and TFLM gives 0.
id: [$op, arithmetics]
matrix:
  op: [ArgMax, ArgMin]
  precision: [float32]
precision: $precision
operands:
  x: {shape: [3, 4]}
operations:
  - {type: $op, inputs: [x, 0], output: y, options: {output_type: int32}}
test:
  inputs: {x: {values: [[.nan, 1, .nan, 4], [2, 5, -1, -3], [3, -2, -4, 6]]}}
