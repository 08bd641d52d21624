# Truth values side by side and broadcast, in whole words of bytes and with leftovers.
id: [$op, shapes]
matrix:
  op:
    LogicalAnd: {type: LogicalAnd, neutral: true}
    LogicalOr: {type: LogicalOr, neutral: false}
  form:
    seven: {a: [7], b: {type: bool, shape: [7]}}
    words: {a: [2, 32], b: {type: bool, shape: [2, 32]}}
    long_rank6: {a: [1, 3, 1, 3, 1, 31], b: {type: bool, shape: [1, 3, 1, 3, 1, 31]}}
    constant_scalar: {a: [3, 5], b: {type: bool, values: $op.neutral}}
    constant_row: {a: [6, 4], b: {type: bool, values: [true, false, false, true]}}
    row_first: {a: [9], b: {type: bool, shape: [5, 9]}}
    column_second: {a: [9, 9], b: {type: bool, shape: [9, 1]}}
    alternating: {a: [3, 1, 4, 1], b: {type: bool, shape: [1, 3, 1, 5]}}
    rank5: {a: [2, 1, 3, 1, 4], b: {type: bool, shape: [2, 3, 1, 2, 4]}}
  type: [bool]
operands:
  a: {type: $type, shape: $form.a}
  b: $form.b
operations:
  - {type: $op.type, inputs: [a, b], output: y}
