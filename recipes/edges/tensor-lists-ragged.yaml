# Items with unequal numbers of rows, or with none, are joined again, with zeros for an unset one.
id: [$op, ragged]
matrix:
  op:
    FlexTensorListSplit: {lengths: [2, 0, 5], leading: [0, 0, 0, 1]}
    FlexTensorListConcatV2: {lengths: [1, 4, 2], leading: [9, 9, 9, 3]}
  items:
    open: {type: float32, shape: [7, 3], stated: [-1, 3]}
    wide: {type: int32, shape: [7, 2, 5], stated: {type: int64, values: [-1, -1, 5]}}
    unknown: {type: int64, shape: [7], stated: -1}
operands:
  rows: {type: $items.type, shape: $items.shape}
operations:
  - {type: FlexTensorListSplit, inputs: [rows, $items.stated, $op.lengths], output: parts}
  - {type: FlexTensorListResize, inputs: [parts, 4], output: list}
  - {type: FlexTensorListConcatV2, inputs: [list, $items.stated, $op.leading], outputs: [y, lengths]}
  - {type: FlexTensorListGetItem, inputs: [list, 2, $items.stated], output: item}
