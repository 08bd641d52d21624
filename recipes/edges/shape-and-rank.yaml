# Ranks 1 to 6, with sizes of 1, which count, and sizes past eight bits.
id: [$op, ranks]
matrix:
  op:
    Shape: {type: Shape, result: $form.index}
    Rank: {type: Rank, result: int32}
  form:
    vector: {shape: [257], index: int32}
    image: {shape: [1, 3, 5, 2], index: int32}
    rank6: {shape: [2, 1, 3, 4, 5, 1], index: int64}
    scalar: {shape: [], index: int32}
  precision: [float32, int8]
exclude:
  - {op: Shape, form: scalar}
precision: $precision
operands:
  x: {shape: $form.shape}
  y: {type: $op.result}
operations:
  - {type: $op.type, inputs: [x], output: y}
