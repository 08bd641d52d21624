# Rows far from zero and from each other, which need their own maximum taken off, and gaps too wide for exp.
id: [$op, range]
matrix:
  op: [Softmax, LogSoftmax]
  data:
    high: {shape: [9, 11], x: {uniform: [92, 100]}}
    all_negative: {shape: [9, 11], x: {uniform: [-120, -112]}}
    narrow: {shape: [19, 3], x: {uniform: [-0.4, 1]}}
    wide: {shape: [61, 3], x: {uniform: [-5, 13]}}
    rows_apart:
      shape: [4, 5]
      x: {values: [[100, 98, 99, 97, 101], [-60, -61, -59, -62, -58], [1, 0, 2, -1, 0], [-20, -19, -22, -21, -18]]}
    masked:  # the largest value stands in each place in turn
      shape: [5, 5]
      x: {values: [[60, -60, 59, 58, -40], [-60, 2, 1, -30, 0], [-50, 39, 40, 38, 5], [9, -60, 8, 10, -25],
                   [-60, -60, -55, -60, 60]]}
    tied: {shape: [4, 4], x: {values: [[3, 3, 3, 3], [-1, 5, -1, 5], [0, 2, 2, 2], [-1, -1, -1, -1]]}}
  precision: [float32, int8, uint8, int16]
exclude:
  - {op: LogSoftmax, precision: int16}
  - {op: LogSoftmax, data: narrow}
  - {data: [high, narrow, tied], precision: uint8}
precision: $precision
operands:
  x: {shape: $data.shape}
operations:
  - {type: $op, inputs: [x], output: y}
test:
  inputs: {x: $data.x}
