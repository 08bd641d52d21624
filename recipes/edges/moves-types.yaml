# Ops that move elements, on plain types of each width. The integers use all their bits, so that a detour through
# floats or a copy of half the bytes shows.
id: [$op, types]
matrix:
  op:
    Concatenation: {type: Concatenation, inputs: [x, x], output: y, options: {axis: 1}}
    Pack: {type: Pack, inputs: [x, x], output: y, options: {axis: 2}}
    Unpack: {type: Unpack, inputs: [x], outputs: [a, b], options: {axis: 1}}
    Split: {type: Split, inputs: [2, x], outputs: [a, b, c]}
    SplitV: {type: SplitV, inputs: [x, {type: int64, values: [1, -1, 2]}, 2], outputs: [a, b, c]}
    Pad: {type: Pad, inputs: [x, [[0, 1], [1, 0], [2, 1], [0, 1]]], output: y}
    PadV2: {type: PadV2, inputs: [x, [[0, 1], [1, 0], [2, 1], [0, 1]], $type.value], output: y}
    MirrorPad: {type: MirrorPad, inputs: [x, [[0, 1], [1, 0], [2, 1], [0, 2]]], output: y}
    Slice: {type: Slice, inputs: [x, [1, 0, 2, 1], [2, 2, -1, 2]], output: y}
    StridedSlice: {type: StridedSlice, inputs: [x, [1, 0, 5, 1], [4, 2, 0, 4], [2, 1, -2, 1]], output: y}
    Transpose: {type: Transpose, inputs: [x, [2, 0, 3, 1]], output: y}
    Reshape: {type: Reshape, inputs: [x, [3, -1]], output: y}
    Squeeze: {type: Squeeze, inputs: [x], output: y}
    ExpandDims: {type: ExpandDims, inputs: [x, 1], output: y}
    Gather: {type: Gather, inputs: [x, [5, 0, 2, 2]], output: y, options: {axis: 2}}
    GatherNd: {type: GatherNd, inputs: [x, [[3, 1], [0, 1], [2, 0]]], output: y}
    ScatterNd: {type: ScatterNd, inputs: [[[4], [0], [2], [0]], x, [5, 2, 6, 4]], output: y}
    Tile: {type: Tile, inputs: [x, [1, 2, 1, 2]], output: y}
    BroadcastTo: {type: BroadcastTo, inputs: [x, [2, 4, 2, 6, 4]], output: y}
    SpaceToBatchND: {type: SpaceToBatchND, inputs: [x, [2, 3], [[1, 1], [2, 1]]], output: y}
    BatchToSpaceND: {type: BatchToSpaceND, inputs: [x, [2, 2], [[1, 0], [2, 1]]], output: y}
    SpaceToDepth: {type: SpaceToDepth, inputs: [x], output: y, options: {block_size: 2}}
    DepthToSpace: {type: DepthToSpace, inputs: [x], output: y, options: {block_size: 2}}
    ReverseV2: {type: ReverseV2, inputs: [x, [2]], output: y}
    ReverseSequence: {type: ReverseSequence, inputs: [x, [6, 2, 0, 5]], output: y, options: {seq_dim: 2}}
    DynamicUpdateSlice:
      {type: DynamicUpdateSlice, inputs: [x, {shape: [2, 1, 3, 3], uniform: $type.data}, [1, 1, 2, 1]], output: y}
    Dilate: {type: Dilate, inputs: [x, [1, 3, 1, 2], $type.value], output: y}
    MatrixDiag: {type: MatrixDiag, inputs: [x], output: y}
    MatrixSetDiag: {type: MatrixSetDiag, inputs: [x, {shape: [4, 2, 4], uniform: $type.data}], output: y}
  type:
    int32: {name: int32, data: [-1000000000, 1000000000], value: -123456789}
    int64: {name: int64, data: [-4000000000000000000, 4000000000000000000], value: -123456789012345679}
    bool: {name: bool, data: [0, 1], value: true}
exclude:
  - {op: [Pack, Split, SplitV, SpaceToDepth, DepthToSpace, ReverseSequence, MatrixDiag, MatrixSetDiag], type: bool}
  - {op: [MirrorPad, SpaceToBatchND, BatchToSpaceND, Dilate], type: bool}
  - {op: Unpack, type: int64}
operands:
  x: {type: $type.name, shape: [4, 2, 6, 4]}
operations: [$op]
test:
  inputs: {x: {uniform: $type.data}}
