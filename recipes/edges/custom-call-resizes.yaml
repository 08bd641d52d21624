# Each way to place the new pixels, with one axis enlarged and one shrunk. A bilinear result is always float32.
id: [$op]
matrix:
  op: [CustomCallResizeBilinear, CustomCallResizeNearestNeighbor]
  places:
    plain: {align_corners: false, half_pixel_centers: false}
    corners: {align_corners: true, half_pixel_centers: false}
    centers: {align_corners: false, half_pixel_centers: true}
  type: [float32, uint8]
operands:
  x: {type: $type, shape: [2, 5, 11, 3]}
operations:
  - {type: $op, inputs: [x, [12, 4]], output: y, options: {custom_attributes: $places}}
