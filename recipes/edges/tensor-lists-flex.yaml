# As tensor-lists.yaml, for the Flex ops. These also take int64 shapes and items of any type.
id: [$op, lists]
matrix:
  op:
    FlexTensorListReserve:
      first: {type: FlexTensorListReserve, inputs: [$items.made, 4], output: unset,
        options: {element_dtype: $items.type}}
      second: {type: FlexTensorListSetItem, inputs: [unset, 2, x], output: list}
    FlexTensorListFromTensor:
      first: {type: FlexTensorListFromTensor, inputs: [rows, -1], output: unshaped}
      second: {type: FlexTensorListSetItem, inputs: [unshaped, 1, x], output: list}
    FlexTensorListSetItem:
      first: {type: FlexTensorListSetItem, inputs: [full, 0, x], output: changed}
      second: {type: FlexTensorListSetItem, inputs: [changed, 5, x], output: list,
        options: {resize_if_index_out_of_bounds: true}}
    FlexTensorListGetItem:
      first: {type: FlexTensorListGetItem, inputs: [full, 2, $items.made], output: item}
      second: {type: FlexTensorListSetItem, inputs: [full, 0, item], output: list}
    FlexTensorListPushBack:
      first: {type: FlexTensorListSetItem, inputs: [full, 1, x], output: changed}
      second: {type: FlexTensorListPushBack, inputs: [changed, x], output: list}
    FlexTensorListPopBack:
      first: {type: FlexTensorListPopBack, inputs: [full, $items.stated], outputs: [shorter, item]}
      second: {type: FlexTensorListSetItem, inputs: [shorter, 0, item], output: list}
    FlexTensorListStack:
      first: {type: FlexTensorListSetItem, inputs: [full, 8, x], output: gapped,
        options: {resize_if_index_out_of_bounds: true}}
      second: {type: FlexTensorListPopBack, inputs: [gapped, $items.stated], outputs: [list, item]}
    FlexTensorListLength:
      first: {type: FlexTensorListLength, inputs: [full], output: length}
      second: {type: FlexTensorListSetItem, inputs: [full, length, x], output: list,
        options: {resize_if_index_out_of_bounds: true}}
    FlexTensorListElementShape:
      first: {type: FlexTensorListElementShape, inputs: [full], output: sizes, options: {shape_type: $items.sizes}}
      second: {type: FlexTensorListFromTensor, inputs: [rows, sizes], output: list}
    FlexEmptyTensorList:
      first: {type: FlexEmptyTensorList, inputs: [$items.made, 4], output: empty,
        options: {element_dtype: $items.type}}
      second: {type: FlexTensorListScatterIntoExistingList, inputs: [empty, rows, [1, 2, 0]], output: list}
    FlexTensorListGather:
      first: {type: FlexTensorListGather, inputs: [full, [2, 0, 2, 2], $items.stated], output: chosen}
      second: {type: FlexTensorListFromTensor, inputs: [chosen, $items.stated], output: list}
    FlexTensorListScatterIntoExistingList:
      first: {type: FlexTensorListResize, inputs: [full, 2], output: shorter}
      second: {type: FlexTensorListScatterIntoExistingList, inputs: [shorter, rows, [2, 0, 2]], output: list}
    FlexTensorListResize:
      first: {type: FlexTensorListResize, inputs: [full, 1], output: shorter}
      second: {type: FlexTensorListResize, inputs: [shorter, 3], output: list}
  items:
    whole: {type: float32, shape: [2, 9], rows: [3, 2, 9], stated: [2, 9], made: [2, 9], sizes: int32}
    open:
      {type: int16, shape: [5, 3], rows: [3, 5, 3], stated: [5, -1], made: {type: int64, values: [-1, 3]}, sizes: int64}
    unknown: {type: string, shape: [4], rows: [3, 4], stated: -1, made: -1, sizes: int32}
    scalars: {type: float64, shape: [], rows: [3], stated: [], made: [], sizes: int32}
operands:
  x: {type: $items.type, shape: $items.shape}
  rows: {type: $items.type, shape: $items.rows}
operations:
  - {type: FlexTensorListFromTensor, inputs: [rows, $items.made], output: full}
  - $op.first
  - $op.second
  - {type: FlexTensorListPushBack, inputs: [list, x], output: last}
  - {type: FlexTensorListStack, inputs: [last, $items.stated], output: y}
  - {type: FlexTensorListStack, inputs: [full, $items.stated], output: z, options: {num_elements: 3}}
outputs: [y, z]
