# A size that arrives at run time: the input's own, one that grows a single pixel, and one that swaps the two sides.
id: [$op, sizes]
matrix:
  op: [ResizeBilinear, ResizeNearestNeighbor]
  size:
    unchanged: {x: [2, 3, 4, 3], to: [3, 4], options: {half_pixel_centers: true}}
    one-pixel: {x: [2, 1, 1, 9], to: [3, 2], options: {align_corners: true}}
    swapped: {x: [2, 3, 5, 3], to: [5, 3], options: {}}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: $size.x}
  size: {type: int32, shape: [2]}
operations:
  - {type: $op, inputs: [x, size], output: y, options: $size.options}
test: {inputs: {x: {uniform: [-6, -1]}, size: {values: $size.to}}}
