# The length of a list that is reserved at run time.
matrix: {precision: [float32]}
precision: $precision
operands:
  length: {type: int32, shape: []}
operations:
  - {type: FlexTensorListReserve, inputs: [[2, 3], length], output: list}
  - {type: FlexTensorListLength, inputs: [list], output: y}
