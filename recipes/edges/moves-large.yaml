# More than 65,536 elements, where an offset of 16 bits wraps and an accelerator must work in tiles.
id: [$op, large]
matrix:
  op:
    Mean: {type: Mean, inputs: [x, [1, 2]], output: y}
    ReduceMax: {type: ReduceMax, inputs: [x, [1]], output: y}
    ArgMax: {type: ArgMax, inputs: [x, 3], output: y}
    Concatenation: {type: Concatenation, inputs: [x, x], output: y, options: {axis: 3}}
    Split: {type: Split, inputs: [3, x], outputs: [a, b, c]}
    Pad: {type: Pad, inputs: [x, [[0, 0], [1, 0], [0, 1], [0, 0]]], output: y}
    Slice: {type: Slice, inputs: [x, [0, 1, 1, 1], [1, -1, -1, -1]], output: y}
    StridedSlice: {type: StridedSlice, inputs: [x, [0, 0, 0, 0], [1, 17, 19, 213], [1, 2, 3, 1]], output: y}
    Transpose: {type: Transpose, inputs: [x, [0, 3, 1, 2]], output: y}
    Reshape: {type: Reshape, inputs: [x, [1, -1]], output: y}
    Gather: {type: Gather, inputs: [x, [18, 0, 7]], output: y, options: {axis: 2}}
  precision: [int8]
precision: $precision
operands:
  x: {shape: [1, 17, 19, 213], quant: {min: -1, max: 5}}
operations: [$op]
