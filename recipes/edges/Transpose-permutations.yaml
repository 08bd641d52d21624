# Permutations that kernels reduce to a matrix transpose or a copy, those that differ from their inverse, sizes
# around a tile, equal sizes that hide a wrong shape, and ranks 1 to 6.
matrix:
  form:
    vector: {shape: [9], perm: [0]}
    matrix-17x33: {shape: [17, 33], perm: [1, 0]}
    matrix-16x8: {shape: [16, 8], perm: [1, 0]}
    matrix-3x257: {shape: [3, 257], perm: [1, 0]}
    square: {shape: [9, 9], perm: [1, 0]}
    batched-matrix: {shape: [3, 7, 9], perm: [0, 2, 1]}
    time-major: {shape: [3, 5, 17], perm: [1, 0, 2]}
    rank3-reversed: {shape: [3, 4, 5], perm: [2, 1, 0]}
    cube-rotated: {shape: [4, 4, 4], perm: [1, 2, 0]}
    rank3-negative: {shape: [2, 3, 5], perm: [-1, 0, -2]}
    identity: {shape: [2, 3, 4, 5], perm: [0, 1, 2, 3]}
    to-nchw: {shape: [2, 3, 5, 17], perm: [0, 3, 1, 2]}
    to-nhwc: {shape: [1, 3, 5, 7], perm: [0, 2, 3, 1]}
    heads: {shape: [2, 5, 3, 8], perm: [0, 2, 1, 3]}
    last-two: {shape: [2, 3, 4, 5], perm: [0, 1, 3, 2]}
    rank4-reversed: {shape: [2, 3, 4, 5], perm: [3, 2, 1, 0]}
    rank4-no-neighbours: {shape: [2, 3, 4, 5], perm: [2, 0, 3, 1]}
    sizes-of-one: {shape: [1, 5, 1, 7], perm: [3, 0, 2, 1]}
    channel-shuffle: {shape: [1, 2, 3, 2, 5], perm: [0, 1, 2, 4, 3]}
    rank5: {shape: [2, 3, 2, 4, 3], perm: [3, 0, 4, 2, 1]}
    pixel-shuffle: {shape: [2, 3, 2, 2, 3, 4], perm: [0, 1, 4, 2, 5, 3]}
    rank6: {shape: [2, 3, 2, 3, 2, 4], perm: [5, 2, 0, 4, 1, 3]}
  precision: [float32, int8, uint8, int16, float16]
exclude:
  - form: [vector, matrix-16x8, matrix-3x257, square, time-major, rank3-reversed, cube-rotated, rank3-negative,
           identity, last-two, rank4-reversed, channel-shuffle, pixel-shuffle, rank6]
    precision: [uint8, int16, float16]
  - {form: [batched-matrix, to-nhwc, heads, rank5], precision: float16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: Transpose, inputs: [x, $form.perm], output: y}
