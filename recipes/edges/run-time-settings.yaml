# An axis, a shape or margins that arrive as an input, and so cannot be read while the model is prepared.
id: [$op, run-time]
matrix:
  op:
    Mean: {type: Mean, inputs: [x, s], s: [2, -3], size: [2], y: [2, 5]}
    Sum: {type: Sum, inputs: [x, s], s: [-1, 0], size: [2], y: [3, 4]}
    ReduceMax: {type: ReduceMax, inputs: [x, s], s: [-2], size: [1], y: [2, 3, 5]}
    ReduceMin: {type: ReduceMin, inputs: [x, s], s: [1], size: [1], y: [2, 4, 5]}
    ReduceProd: {type: ReduceProd, inputs: [x, s], s: [1], size: [1], y: [2, 4, 5]}
    CumSum: {type: CumSum, inputs: [x, s], s: -2, size: [], y: [2, 3, 4, 5]}
    ArgMax: {type: ArgMax, inputs: [x, s], s: -2, size: [], y: [2, 3, 5]}
    ArgMin: {type: ArgMin, inputs: [x, s], s: 1, size: [], y: [2, 4, 5]}
    Pad: {type: Pad, inputs: [x, s], s: [[0, 0], [1, 2], [2, 0], [0, 1]], size: [4, 2], y: [2, 6, 6, 6]}
    MirrorPad: {type: MirrorPad, inputs: [x, s], s: [[0, 0], [1, 2], [2, 0], [0, 1]], size: [4, 2], y: [2, 6, 6, 6]}
    Slice: {type: Slice, inputs: [x, s, [1, 2, 2, 3]], s: [1, 1, 0, 2], size: [4], y: [1, 2, 2, 3]}
    StridedSlice:
      {type: StridedSlice, inputs: [x, s, [2, 3, 4, 5], [1, 1, 2, 1]], s: [1, -2, 1, 2], size: [4], y: [1, 2, 2, 3]}
    Transpose: {type: Transpose, inputs: [x, s], s: [2, 0, 3, 1], size: [4], y: [4, 2, 5, 3]}
    Reshape: {type: Reshape, inputs: [x, s], s: [4, -1, 3], size: [3], y: [4, 10, 3]}
    ExpandDims: {type: ExpandDims, inputs: [x, s], s: -2, size: [], y: [2, 3, 4, 1, 5]}
    Tile: {type: Tile, inputs: [x, s], s: [1, 2, 1, 3], size: [4], y: [2, 6, 4, 15]}
    BroadcastTo: {type: BroadcastTo, inputs: [x, s], s: [3, 2, 3, 4, 5], size: [5], y: [3, 2, 3, 4, 5]}
    ReverseV2: {type: ReverseV2, inputs: [x, s], s: [2], size: [1], y: [2, 3, 4, 5]}
    BatchToSpaceND: {type: BatchToSpaceND, inputs: [x, [1, 2], s], s: [[1, 0], [1, 2]], size: [2, 2], y: [1, 2, 5, 5]}
  precision: [float32, int8]
exclude:
  - {op: CumSum, precision: int8}
precision: $precision
operands:
  x: {shape: [2, 3, 4, 5], quant: {min: -1, max: 3}}
  s: {type: int32, shape: $op.size}
  y: {shape: $op.y}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y}
test:
  inputs: {s: {values: $op.s}}
