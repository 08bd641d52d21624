# int32 indices count through each image of the result, whose size goes by the padding.
id: [$op, $form]
matrix:
  op: [MaxUnpooling2D, LiteRtMaxUnpooling2D]
  form:
    flat-same:  {x: [2, 2, 4, 2], options: {padding: SAME, stride_h: 2, stride_w: 3, filter_height: 3, filter_width: 2}}
    flat-valid: {x: [3, 3, 2, 5], options: {padding: VALID, stride_h: 1, stride_w: 4, filter_height: 2, filter_width: 3}}
    flat-dense: {x: [2, 3, 3, 1], options: {padding: SAME}}  # where indices repeat
operands:
  x: {shape: $form.x}
  indices: {type: int32, shape: $form.x}
operations:
  - {type: $op, inputs: [x, indices], output: y, options: $form.options}
