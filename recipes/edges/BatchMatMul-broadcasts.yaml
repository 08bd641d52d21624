# Every way in which batch axes meet: equal, missing, of size 1 on either side or on both, up to rank 5.
matrix:
  batches:
    none: {a: [3, 5], b: [5, 4]}
    equal: {a: [2, 3, 3, 5], b: [2, 3, 5, 4]}
    left-matrix: {a: [3, 5], b: [2, 3, 5, 4]}
    right-matrix: {a: [2, 3, 3, 5], b: [5, 4]}
    left-one: {a: [1, 3, 5], b: [3, 5, 4]}
    right-one: {a: [3, 3, 5], b: [1, 5, 4]}
    crossed: {a: [2, 1, 3, 5], b: [1, 3, 5, 4]}
    lower-rank: {a: [2, 3, 5], b: [2, 2, 5, 4]}
    shared-heads: {a: [2, 3, 3, 5], b: [2, 1, 5, 4]}
    rank5: {a: [2, 3, 2, 3, 5], b: [2, 3, 2, 5, 4]}
    rank5-crossed: {a: [1, 3, 1, 3, 5], b: [2, 1, 2, 5, 4]}
    rank5-middle: {a: [2, 1, 3, 3, 5], b: [2, 3, 5, 4]}
  precision: [float32, int8, int16]
precision: $precision
operands:
  a: {shape: $batches.a}
  b: {shape: $batches.b}
operations:
  - {type: BatchMatMul, inputs: [a, b], output: y}
test: {inputs: {a: {uniform: [-1, 5]}, b: {uniform: [-3, 2]}}}
