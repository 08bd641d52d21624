# A value on a boundary belongs to the bucket above it. Boundaries may repeat, and lie between integers.
matrix:
  boundaries:
    one: [0]
    repeated: [-4, -1.5, 0, 0, 2, 2.5, 7]
    many: [-8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8]
  type: [float32, float64, int32, int64]
exclude:
  - {boundaries: [one, many], type: [float64, int32, int64]}
operands:
  x: {type: $type, shape: [2, 7]}
operations:
  - {type: Bucketize, inputs: [x], output: y, options: {boundaries: $boundaries}}
test:
  inputs: {x: {values: [[-9, -5, -4, -2, -1, 0, 1], [2, 3, 6, 7, 8, 100, -8]]}}
