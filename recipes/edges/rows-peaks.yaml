# Rows of 289 whose weight lies in the last value, in the first, and in both: leaving out one value shows in 8 bits.
id: [$op, peaks]
x-blocks:
  - &o [0.5, -0.3, 0.8, 0.1, 0.4, -0.6, 0.9, 0.2, 0, 0.7, -0.2, 0.3, 0.6, -0.4, 1, 0.1, 0.5]
  - &last [0.2, 0.6, -0.5, 0.9, 0, 0.3, 0.7, -0.1, 0.4, 0.8, 0.1, -0.3, 1.5, 2, 2.5, 3.5, 5]
  - &first [5, 3.5, 2.5, 2, 1.5, 0.4, -0.2, 0.8, 0.1, 0.6, -0.4, 0.3, 0.9, 0, 0.5, 0.7, 0.2]
matrix:
  op: [Softmax, LogSoftmax, L2Normalize]
  precision: [float32, int8, uint8, int16]
exclude:
  - {op: [LogSoftmax, L2Normalize], precision: int16}
precision: $precision
operands:
  x: {shape: [3, 289]}
operations:
  - {type: $op, inputs: [x], output: y}
test:
  inputs:
    x:
      values:
        - [*o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *last]
        - [*first, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o]
        - [*first, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *o, *last]
