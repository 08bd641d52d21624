# The shape that a list was made with, in which a size may be open.
matrix: {precision: [float32]}
precision: $precision
operands:
  sizes: {type: int32, shape: [3]}
operations:
  - {type: FlexTensorListReserve, inputs: [sizes, 4], output: list}
  - {type: FlexTensorListElementShape, inputs: [list], output: y}
test:
  inputs: {sizes: {values: [-1, 2, 3]}}
