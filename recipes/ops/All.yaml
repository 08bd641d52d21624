# Whether every element along the middle axis is true, as a TensorFlow op.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: bool, shape: [4, 2, 8]}
operations:
  - {type: Custom, custom_code: All, inputs: [x, [1]], output: y, options: {keep_dims: true}}
