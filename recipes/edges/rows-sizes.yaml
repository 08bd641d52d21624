# Ops over the last axis, at ranks 1 to 6, with rows that end in whole vectors and in leftovers.
id: [$op, sizes]
matrix:
  op:
    Softmax: {type: Softmax, x: {gaussian: [2, 1.6]}}
    LogSoftmax: {type: LogSoftmax, x: {gaussian: [-2, 2]}}
    L2Normalize: {type: L2Normalize, x: {gaussian: [0.7, 2]}}
  shape:
    pairs: [19, 2]
    vector: [10]
    seven: [2, 9, 7]
    eight: [17, 8]
    nine: [2, 3, 4, 9]
    sixteen: [1, 4, 5, 16]
    seventeen_rank5: [2, 2, 3, 2, 17]
    thirty_one_rank6: [2, 2, 1, 3, 3, 31]
    thirty_three: [41, 33]
    many_rows: [259, 3]
    long: [3, 256]
    classifier: [1, 1001]
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - {op: [LogSoftmax, L2Normalize], precision: int16}
  - {shape: [vector, seven, eight, sixteen, thirty_one_rank6, many_rows, long], precision: [uint8, int16, float16]}
  - {shape: [pairs, seventeen_rank5, classifier], precision: float16}
  - {shape: classifier, op: Softmax, precision: [int8, uint8]}
precision: $precision
operands:
  x: {shape: $shape}
operations:
  - {type: $op.type, inputs: [x], output: y}
test:
  inputs: {x: $op.x}
