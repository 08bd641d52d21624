# Runs of one row and of several, first and last, for rows of ranks 0 to 2. The ids arrive at run time.
matrix:
  form:
    vector: {shape: [9], rows: 9, ids: [0, 1, 1, 1, 1, 2, 3, 3, 3]}
    rows: {shape: [6, 17], rows: 6, ids: [0, 0, 0, 1, 1, 2]}
    rank3-one-segment: {shape: [4, 2, 3], rows: 4, ids: [0, 0, 0, 0]}
  type: [float32, int32]
operands:
  x: {type: $type, shape: $form.shape}
  ids: {type: int32, shape: [$form.rows]}
operations:
  - {type: SegmentSum, inputs: [x, ids], output: y}
test:
  inputs: {ids: {values: $form.ids}}
