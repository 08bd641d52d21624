# Ids out of order, negative ids, which drop their rows, a segment without rows, and ids of rank 2. Many segments
# hold values of one sign only, which a start from zero gets wrong.
id: [$op, ids]
matrix:
  op: [UnsortedSegmentSum, UnsortedSegmentProd, UnsortedSegmentMax, UnsortedSegmentMin]
  form:
    rows: {shape: [7, 17], ids: [2, 0, -1, 1, 2, 0, 2], count: 3}
    rank2-ids: {shape: [2, 4, 2, 3], ids: [[1, 2, -3, 0], [0, 1, 2, 1]], count: 3}
    empty-segments: {shape: [10], ids: [5, 0, 3, 1, 0, 6, 4, 7, 3, 5], count: 9}
  type: [float32, int32]
operands:
  x: {type: $type, shape: $form.shape}
operations:
  - {type: $op, inputs: [x, $form.ids, $form.count], output: y}
