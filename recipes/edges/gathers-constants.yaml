# A constant table, as in an embedding, or constant indices that repeat, run in sequence and reach both ends.
id: [$op, constant]
matrix:
  op:
    Gather: {type: Gather, shape: [9], values: [6, 0, 1, 2, 2, 6, 5, 3, 4]}
    GatherNd: {type: GatherNd, shape: [5, 2], values: [[6, 2], [0, 0], [0, 1], [6, 2], [3, 0]]}
  constant:
    table: {x: {shape: [7, 3, 5], uniform: [-1, 5]}, indices: {type: int32, shape: $op.shape}}
    indices: {x: {shape: [7, 3, 5], quant: {min: -1, max: 5}}, indices: {type: int32, values: $op.values}}
  precision: [float32, int8]
precision: $precision
operands: $constant
operations:
  - {type: $op.type, inputs: [x, indices], output: y}
