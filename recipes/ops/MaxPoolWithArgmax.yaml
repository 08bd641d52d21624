# The largest element of each 3x2 window, and its flat index in the image.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [1, 7, 8, 3]}
operations:
  - type: Custom
    custom_code: MaxPoolWithArgmax
    inputs: [x]
    outputs: [y, argmax]
    options: {ksize: [1, 3, 2, 1], strides: [1, 2, 2, 1], padding: SAME}
