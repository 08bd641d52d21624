# Every way of stretching one operand over the other, from either side. Both operands are run-time inputs.
id: [$op, broadcast]
matrix:
  op:
    Add: &any {type: Add, a: [-2, 7], b: [-3, 1.5]}
    Sub: {<<: *any, type: Sub}
    Mul: {<<: *any, type: Mul}
    SquaredDifference: {<<: *any, type: SquaredDifference}
    Div: {type: Div, a: [-2, 7], b: [2.2, 4]}
    Maximum: &overlapping {type: Maximum, a: [-2, 6], b: [-1.5, 5]}
    Minimum: {<<: *overlapping, type: Minimum}
    Pow: {type: Pow, a: [0.3, 3], b: [-2, 3]}
    FloorDiv: &steps {type: FloorDiv, a: [-9, 30], b: [0.5, 3]}
    FloorMod: {<<: *steps, type: FloorMod}
  shapes:
    scalar_first: {a: [], b: [2, 3, 13]}
    scalar_second: {a: [2, 3, 13], b: []}
    one_element_second: {a: [1, 4, 3, 8], b: [1, 1, 1, 1]}
    channels_first: {a: [1, 1, 1, 16], b: [1, 3, 4, 16]}
    channels_second: {a: [2, 3, 4, 19], b: [19]}
    gates_first: {a: [2, 1, 1, 9], b: [2, 3, 4, 9]}
    gates_second: {a: [3, 2, 2, 32], b: [3, 1, 1, 32]}
    pixels_first: {a: [2, 3, 4, 1], b: [2, 3, 4, 17]}
    pixels_second: {a: [2, 3, 4, 7], b: [2, 3, 4, 1]}
    batch_first: {a: [2, 4, 5], b: [3, 2, 4, 5]}
    batch_second: {a: [3, 2, 4, 5], b: [1, 2, 4, 5]}
    width_first: {a: [2, 3, 1, 5], b: [2, 3, 4, 5]}
    height_second: {a: [2, 4, 4, 4], b: [2, 1, 4, 4]}
    planes_second: {a: [2, 5, 4, 5], b: [5, 1, 1]}
    row_by_column: {a: [9], b: [9, 1]}  # as many elements on both sides
    alternating: {a: [2, 1, 4, 1], b: [1, 3, 1, 5]}
    only_ranks_differ: {a: [5, 7], b: [1, 1, 5, 7]}
    long_row: {a: [2, 263], b: [263]}
    long_column: {a: [259, 1], b: [259, 3]}
    rank5: {a: [2, 1, 3, 1, 4], b: [2, 3, 1, 2, 4]}
    rank6: {a: [2, 1, 2, 3, 1, 3], b: [3, 1, 3, 2, 1]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {op: [Pow, FloorDiv, FloorMod], precision: [int8, uint8, int16, float16]}
  - {op: SquaredDifference, precision: [uint8, int16]}
  - shapes: &rare [one_element_second, channels_first, gates_second, batch_first, batch_second,
      width_first, height_second, planes_second, row_by_column, only_ranks_differ, long_row, long_column]
    precision: [uint8, int16, float16]
  - {shapes: *rare, op: [Pow, FloorDiv, FloorMod]}
  - {shapes: [scalar_first, scalar_second, gates_first, pixels_first, pixels_second, rank5, rank6], precision: float16}
  - {shapes: [gates_first, pixels_first, rank5, rank6], precision: [uint8, int16]}
  - {shapes: [channels_first, batch_first, width_first, long_column], op: [SquaredDifference, Maximum, Minimum]}
precision: $precision
seed: 17  # draws single values from the middle of their ranges
operands:
  a: {shape: $shapes.a}
  b: {shape: $shapes.b}
operations:
  - {type: $op.type, inputs: [a, b], output: y}
test:
  inputs: {a: {uniform: $op.a}, b: {uniform: $op.b}}
