# TFLM crashes without the optional bias.
matrix: {precision: [float32, int8]}
precision: $precision
operands:
  x: {shape: [2, 4]}
  state: {shape: [2, 12], is_variable: true}
operations:
  - type: SVDF
    inputs: [x, {shape: [6, 4], gaussian: [0, 0.5]}, {shape: [6, 2], gaussian: [0, 0.5]}, null, state]
    output: y
    options: {rank: 2, activation: RELU}
