# The length of a list that is reserved at run time.
matrix: {precision: [float32]}
precision: $precision
operands:
  length: {type: int32, shape: []}
operations:
  - {type: TensorListReserve, inputs: [[2, 3], length], output: list}
  - {type: TensorListLength, inputs: [list], output: y}
