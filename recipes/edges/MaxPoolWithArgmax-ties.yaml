# Among equal maxima the index is that of the first, also where they equal the lowest value, as padding might.
matrix:
  type: [float32, int8, int32]
operands:
  x: {type: $type, shape: [1, 4, 5, 1]}
operations:
  - type: MaxPoolWithArgmax
    inputs: [x]
    outputs: [y, argmax]
    options: {ksize: [1, 3, 3, 1], strides: [1, 1, 1, 1], padding: SAME}
test:
  inputs:
    x: {values: [-128, -128, 1, 9, 9,  -128, -128, 1, 0, 9,  -5, -5, 0, 4, 4,  -5, -7, -5, 4, 4]}
