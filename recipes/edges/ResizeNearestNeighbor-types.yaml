# Both flags at once, which only this op allows, and the plain types.
matrix:
  scale: {up: [7, 9], down: [3, 2]}
  type: [float32, int8, int32, uint32, bool]
exclude:
  - {scale: down, type: [uint32, bool]}
operands:
  x: {type: $type, shape: [2, 4, 5, 3]}
operations:
  - type: ResizeNearestNeighbor
    inputs: [x, $scale]
    output: y
    options: {align_corners: true, half_pixel_centers: true}
