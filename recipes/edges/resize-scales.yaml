# Each rule for placing pixels, when an image grows, shrinks or does both, by whole and by odd factors.
id: [$op, scales]
matrix:
  op: [ResizeBilinear, ResizeNearestNeighbor]
  scale:
    double: {x: [1, 3, 4, 8], size: [6, 8]}
    up-odd: {x: [2, 3, 5, 3], size: [7, 9]}
    down-odd: {x: [2, 11, 9, 5], size: [4, 5]}
    half: {x: [1, 8, 6, 17], size: [4, 3]}
    up-and-down: {x: [3, 4, 10, 1], size: [12, 7]}
    same-height: {x: [1, 4, 3, 35], size: [4, 5]}
    to-one: {x: [2, 5, 4, 9], size: [1, 1]}
    from-one-row: {x: [2, 1, 3, 4], size: [3, 12]}
    long: {x: [1, 2, 259, 1], size: [3, 301]}
    tall: {x: [1, 261, 2, 1], size: [280, 2]}
    deep: {x: [1, 2, 2, 259], size: [3, 2]}
  rule: {plain: {}, corners: {align_corners: true}, centres: {half_pixel_centers: true}}
  precision: [float32, float16, int8, uint8, int16]
exclude:
  - {scale: [half, up-and-down, same-height, to-one, from-one-row, long, tall, deep], precision: [float16, int16]}
  - {scale: [half, same-height, long, tall, deep], precision: uint8}
  - {scale: [double, down-odd], precision: float16}
  - {scale: deep, rule: [plain, corners]}
precision: $precision
operands:
  x: {shape: $scale.x}
operations:
  - {type: $op, inputs: [x, $scale.size], output: y, options: $rule}
test: {inputs: {x: {uniform: [-2, 5]}}}
