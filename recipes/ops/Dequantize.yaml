# int8 to the real numbers that it stands for.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: int8, shape: [4, 8], quant: {scale: 0.05, zero_point: -10}}
operations:
  - {type: Dequantize, inputs: [x], output: y}
