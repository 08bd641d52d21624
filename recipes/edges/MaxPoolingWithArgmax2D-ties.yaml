# Among equal maxima, the index is that of the first.
matrix:
  padding: [SAME, VALID]
operands:
  x: {shape: [1, 2, 7, 1]}
operations:
  - type: MaxPoolingWithArgmax2D
    inputs: [x]
    outputs: [y, indices]
    options: {padding: $padding, stride_h: 2, stride_w: 2, filter_height: 2, filter_width: 2}
test:
  inputs:
    x: {values: [-3, -3, 1, 9, 0, 4, -7,  -3, -3, 9, 9, 2, 4, -7]}
