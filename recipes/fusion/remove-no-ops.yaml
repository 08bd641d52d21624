# Operators whose result is their input. Where it is the graph's output, the Abs takes over its name.
matrix:
  step:
    add: {type: Add, inputs: [[0, 0], h], output: y}
    sub: {type: Sub, inputs: [h, 0], output: y}
    mul: {type: Mul, inputs: [h, 1], output: y}
    div: {type: Div, inputs: [h, [[1, 1]]], output: y}
    cast: {type: Cast, inputs: [h], output: y, options: {out_data_type: FLOAT32}}
    reshape: {type: Reshape, inputs: [h, [1, -1, 3, 2]], output: y}
    transpose: {type: Transpose, inputs: [h, [0, 1, 2, 3]], output: y}
    pad: {type: Pad, inputs: [h, [[0, 0], [0, 0], [0, 0], [0, 0]]], output: y}
    slice: {type: Slice, inputs: [h, [0, 0, 0, 0], [1, -1, 3, 2]], output: y}
    strided_slice: {type: StridedSlice, inputs: [h, [0, 0, 0, 0], [1, 9, 9, 2], [1, 1, 1, 1]], output: y}
    tile: {type: Tile, inputs: [h, [1, 1, 1, 1]], output: y}
    concatenation: {type: Concatenation, inputs: [h], output: y}
    split: {type: Split, inputs: [1, h], output: y}
    pool: {type: MaxPool2D, inputs: [h], output: y, options: {filter_height: 1, filter_width: 1}}
operands:
  x: {shape: [1, 3, 3, 2]}
operations:
  - {type: Abs, inputs: [x], output: h}
  - $step
test:
  optimize: {passes: [remove-no-ops], leaves: [Abs]}
