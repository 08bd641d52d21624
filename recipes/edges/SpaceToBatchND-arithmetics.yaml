# LiteRT pads with the zero point. TFLM never sets the value, which in a zeroed arena is a stored 0.
matrix: {precision: [int8]}
precision: $precision
operands:
  x: {shape: [1, 3, 3, 2], quant: {min: -1, max: 5}}
operations:
  - {type: SpaceToBatchND, inputs: [x, [2, 2], [[1, 0], [0, 1]]], output: y}
