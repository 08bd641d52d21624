# Floats to int8. The result declares its type and quantization.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
  y: {type: int8, quant: {scale: 0.05, zero_point: -10}}
operations:
  - {type: Quantize, inputs: [x], output: y}
