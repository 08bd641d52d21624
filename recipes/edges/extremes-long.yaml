# Rows of 261 whose extremes lie at the very end, at the very start, and in the middle. The last places are past
# every whole vector, and past what eight bits can count.
id: [$op, long]
x-runs:
  - &a [0, 1, -1, 2, 0, -2, 1, 0, -1, 1, 2, -2, 0, 1, -1, 0, 2, -1, 1, 0, -2, 0, 1, -1, 2, 0, 1, -1, 0]
  - &b [0, 1, -1, 2, 0, -2, 1, 0, -1, 1, 2, -2, 0, 1, -1, 0, 2, -1, 1, 0, -2, 0, 1, -1, 2, 0, 1, -6, 6]
  - &c [0, 1, -1, 2, 0, -2, 1, 0, -1, 1, 2, -2, 0, 1, -1, 0, 2, -1, 1, 0, -2, 0, 1, -1, 2, 0, 1, 3, -4]
  - &d [5, 1, -1, 2, 0, -2, 1, 0, -1, 1, 2, -2, 0, 1, -1, 0, 2, -1, 1, 0, -2, 0, 1, -1, 2, 0, 1, -1, 0]
  - &e [-5, 1, -1, 2, 0, -2, 1, 0, -1, 1, 2, -2, 0, 1, -1, 0, 2, -1, 1, 0, -2, 0, 1, -1, 2, 0, 1, -1, 0]
matrix:
  op: [ReduceMax, ReduceMin, ArgMax, ArgMin]
  over: {rows: 1, all: [0, 1]}
  precision: [float32, int8, uint8]
exclude:
  - {over: all, op: [ArgMax, ArgMin]}
  - {over: all, precision: uint8}
precision: $precision
operands:
  x: {shape: [4, 261], quant: {min: -7, max: 10}}
operations:
  - {type: $op, inputs: [x, $over], output: y}
test:
  inputs:
    x:
      values:
        - [*d, *a, *a, *a, *a, *e, *a, *a, *a]
        - [*e, *a, *a, *a, *a, *d, *a, *a, *a]
        - [*a, *a, *a, *a, *a, *a, *a, *a, *c]
        - [*a, *a, *a, *a, *a, *a, *a, *a, *b]
