# Padding that SAME does not give.
matrix:
  case:
    other_side: &base # with this stride, SAME pads only after the image
      operands: &operands
        x: {shape: [1, 6, 6, 2]}
        w: {shape: [3, 3, 3, 2], gaussian: [0, 0.5]}
      operations:
        - &pad {type: Pad, inputs: [x, &ring [[0, 0], [1, 1], [1, 1], [0, 0]]], output: padded}
        - &strided {type: Conv2D, inputs: [padded, w], output: y, options: {stride_h: 2, stride_w: 2}}
      outputs: [y]
    with_ones:
      <<: *base
      operations:
        - {type: PadV2, inputs: [x, *ring, 1], output: padded}
        - &conv {type: Conv2D, inputs: [padded, w], output: y}
    mirrored: {<<: *base, operations: [{<<: *pad, type: MirrorPad}, *conv]}
    padded_twice: {<<: *base, operations: [*pad, {<<: *conv, options: {padding: SAME}}]}
    result_is_output: {<<: *base, operations: [*pad, *conv], outputs: [y, padded]}
    channels:
      <<: *base
      operands: {<<: *operands, x: {shape: [1, 6, 6, 1]}}
      operations: [{<<: *pad, inputs: [x, [[0, 0], [1, 1], [1, 1], [1, 0]]]}, *conv]
    size_varies: # right for an odd height only
      <<: *base
      operands: {<<: *operands, x: {shape: [1, 5, 5, 2], shape_signature: [1, -1, 5, 2]}}
      operations: [*pad, *strided]
    max_pool: &pool # its padding never wins, and a zero may
      <<: *base
      operands: {x: {shape: [1, 6, 6, 2]}}
      operations:
        - *pad
        - &max {type: MaxPool2D, inputs: [padded], output: y, options: {filter_height: 3, filter_width: 3}}
    average_pool: {<<: *pool, operations: [*pad, {<<: *max, type: AveragePool2D}]} # its padding is not counted
operands: $case.operands
operations: $case.operations
outputs: $case.outputs
test:
  optimize: {passes: [fuse-pad], leaves: unchanged}
