# 17 terms, of which only the last, only the first or none differs from the rest.
id: [$op, long]
matrix:
  op:
    ReduceAll: {type: ReduceAll, code: null}
    ReduceAny: {type: ReduceAny, code: null}
    All: {type: Custom, code: All}
  type: [bool]
operands:
  x: {type: $type, shape: [6, 17]}
operations:
  - {type: $op.type, custom_code: $op.code, inputs: [x, [1]], output: y}
test:
  inputs:
    x:
      values:
        - [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0]
        - [0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
        - [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
        - [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
        - [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
