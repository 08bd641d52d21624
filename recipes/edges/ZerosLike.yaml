# Every byte of the result is cleared, whatever the width of its type.
matrix:
  shape: {vector: [257], rank5: [2, 1, 3, 2, 3]}
  type: [float32, int32, int64]
operands:
  x: {type: $type, shape: $shape}
operations:
  - {type: ZerosLike, inputs: [x], output: y}
