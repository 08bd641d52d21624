# TFLM aborts in float32.
operands:
  x: {shape: [2, 2, 3, 2, 4]}
  alpha: {shape: [2, 1, 3, 1, 4], uniform: [-0.7, 1.8]}
operations:
  - {type: PRelu, inputs: [x, alpha], output: y}
