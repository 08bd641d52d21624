# Every way of sharing slopes, which are of both signs and pass 1.
matrix:
  slopes:
    channels: {x: [2, 3, 4, 19], alpha: [1, 1, 19]}
    vector: {x: [1, 8, 8, 8], alpha: [8]}
    scalar: {x: [2, 3, 13], alpha: []}
    one_element: {x: [1, 3, 4, 16], alpha: [1, 1, 1]}
    whole: {x: [2, 3, 4, 7], alpha: [2, 3, 4, 7]}
    all_but_batch: {x: [3, 2, 4, 5], alpha: [2, 4, 5]}
    pixels: {x: [2, 3, 4, 5], alpha: [3, 4, 1]}
    rows: {x: [2, 5, 5, 5], alpha: [5, 1, 1]}
    shared_width: {x: [2, 3, 4, 5], alpha: [3, 1, 5]}
    shared_height: {x: [2, 3, 4, 5], alpha: [1, 4, 5]}
    rank1: {x: [33], alpha: [33]}
    long_rows: {x: [3, 263], alpha: [263]}
    rank5: {x: [2, 2, 3, 2, 4], alpha: [2, 1, 3, 1, 4]}
  precision: [float32, int8, uint8, int16, float16, float16-weights]
exclude:
  - slopes: [vector, one_element, all_but_batch, rows, shared_width, shared_height, rank1, long_rows, rank5]
    precision: [uint8, int16, float16, float16-weights]
  - {slopes: [scalar, whole, pixels], precision: [float16, float16-weights]}
  - {slopes: rank5, precision: float32}  # TFLM aborts
precision: $precision
operands:
  x: {shape: $slopes.x}
  alpha: {shape: $slopes.alpha, uniform: [-0.7, 1.8]}
operations:
  - {type: PRelu, inputs: [x, alpha], output: y}
test:
  inputs: {x: {uniform: [-6, 2.5]}}
