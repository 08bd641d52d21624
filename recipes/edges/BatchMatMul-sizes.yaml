# Sizes of 1 and around the widths of tiles, and the products of attention: by transposed keys, and of probabilities.
matrix:
  size:
    outer: {a: [2, 7, 1], b: [2, 1, 9], adj_y: false, range: [-5, 3]}
    dots: {a: [17, 1, 9], b: [17, 9, 1], adj_y: false, range: [-5, 3]}
    column: {a: [2, 33, 15], b: [2, 15, 1], adj_y: false, range: [-5, 3]}
    tails: {a: [17, 35], b: [35, 33], adj_y: false, range: [-5, 3]}
    deep: {a: [2, 3, 257], b: [2, 5, 257], adj_y: true, range: [-5, 3]}
    wide: {a: [3, 4], b: [4, 259], adj_y: false, range: [-5, 3]}
    tall: {a: [259, 4], b: [3, 4], adj_y: true, range: [-5, 3]}
    scores: {a: [2, 2, 16, 32], b: [2, 2, 16, 32], adj_y: true, range: [-5, 3]}
    probabilities: {a: [1, 3, 9, 9], b: [1, 3, 9, 16], adj_y: false, range: [0, 1]}
  precision: [float32, float16, int8, int16]
exclude:
  - {size: [outer, dots, column, wide, tall, probabilities], precision: [float16, int16]}
precision: $precision
operands:
  a: {shape: $size.a}
  b: {shape: $size.b}
operations:
  - {type: BatchMatMul, inputs: [a, b], output: y, options: {adj_y: $size.adj_y}}
test: {inputs: {a: {uniform: $size.range}, b: {uniform: [-2, 3]}}}
