# Keeps one diagonal below the main one and two above it, as a TensorFlow op.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 4, 5]}
operations:
  - {type: Custom, custom_code: MatrixBandPart, inputs: [x, 1, 2], output: y}
