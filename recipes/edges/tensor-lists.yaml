# Lists of each type, whose element shape is whole, partly open or unknown. Unset items read as zeros, and an index past
# the end makes a list grow. The first list is stacked last, since no op may change the list that it is given.
id: [$op, lists]
matrix:
  op:
    TensorListReserve:
      first: {type: TensorListReserve, inputs: [$items.stated, 4], output: unset, options: {element_dtype: $items.type}}
      second: {type: TensorListSetItem, inputs: [unset, 2, x], output: list}
    TensorListFromTensor:
      first: {type: TensorListFromTensor, inputs: [rows, -1], output: unshaped}
      second: {type: TensorListSetItem, inputs: [unshaped, 1, x], output: list}
    TensorListSetItem:
      first: {type: TensorListSetItem, inputs: [full, 0, x], output: changed}
      second: {type: TensorListSetItem, inputs: [changed, 5, x], output: list}
    TensorListGetItem:
      first: {type: TensorListGetItem, inputs: [full, 2, $items.stated], output: item}
      second: {type: TensorListSetItem, inputs: [full, 0, item], output: list}
    TensorListPushBack:
      first: {type: TensorListSetItem, inputs: [full, 1, x], output: changed}
      second: {type: TensorListPushBack, inputs: [changed, x], output: list}
    TensorListPopBack:
      first: {type: TensorListPopBack, inputs: [full, $items.stated], outputs: [shorter, item]}
      second: {type: TensorListSetItem, inputs: [shorter, 0, item], output: list}
    TensorListStack:
      first: {type: TensorListSetItem, inputs: [full, 8, x], output: gapped}
      second: {type: TensorListPopBack, inputs: [gapped, $items.stated], outputs: [list, item]}
    TensorListLength:
      first: {type: TensorListLength, inputs: [full], output: length}
      second: {type: TensorListSetItem, inputs: [full, length, x], output: list}
    TensorListElementShape:
      first: {type: TensorListElementShape, inputs: [full], output: sizes}
      second: {type: TensorListFromTensor, inputs: [rows, sizes], output: list}
    VariantZerosLike:
      first: {type: TensorListSetItem, inputs: [full, 4, x], output: gapped}
      second: {type: VariantZerosLike, inputs: [gapped], output: list}
    VariantAddN:
      first: {type: TensorListSetItem, inputs: [full, 1, x], output: changed}
      second: {type: VariantAddN, inputs: [full, changed, full], output: list}
  items:
    whole: {type: float32, shape: [2, 9], rows: [3, 2, 9], stated: [2, 9]}
    open: {type: int32, shape: [5, 1, 3], rows: [3, 5, 1, 3], stated: [-1, 1, -1]}
    unknown: {type: bool, shape: [17], rows: [3, 17], stated: -1}
    scalars: {type: int64, shape: [], rows: [3], stated: []}
exclude:
  - {op: VariantAddN, items: [unknown, scalars]}
operands:
  x: {type: $items.type, shape: $items.shape}
  rows: {type: $items.type, shape: $items.rows}
operations:
  - {type: TensorListFromTensor, inputs: [rows, $items.stated], output: full}
  - $op.first
  - $op.second
  - {type: TensorListPushBack, inputs: [list, x], output: last}
  - {type: TensorListStack, inputs: [last, $items.stated], output: y}
  - {type: TensorListStack, inputs: [full, $items.stated], output: z}
outputs: [y, z]
