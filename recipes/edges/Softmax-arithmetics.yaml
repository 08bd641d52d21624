# In int16, LiteRT makes its tables in float64 and TFLM in float32. Two reciprocals differ, and some rows meet them.
matrix: {type: [int16]}
operands:
  x: {type: $type, shape: [900, 2], quant: {scale: 0.00003}}
operations:
  - {type: Softmax, inputs: [x], output: y}
