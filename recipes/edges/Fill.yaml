# A negative value that arrives at run time, in ranks 0 to 5.
matrix:
  dims:
    scalar: {shape: [0], values: []}
    rank5-int64: {type: int64, values: [2, 1, 3, 2, 3]}
    vector: [257]
  precision: [float32, int8, int16]
exclude:
  - {dims: [scalar, rank5-int64], precision: int16}
precision: $precision
operands:
  value: {shape: [], quant: {min: -3, max: 7}}
operations:
  - {type: Fill, inputs: [$dims, value], output: y}
test:
  inputs: {value: {values: -1.3}}
