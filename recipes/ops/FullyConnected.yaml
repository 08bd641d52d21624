# Four units, each a weighted sum of a row of 16.
matrix: {precision: [float32, float16, int8, uint8, int16, int8-weights, float16-weights]}
precision: $precision
operands:
  x: {shape: [3, 16]}
  weights: {shape: [4, 16], gaussian: [0, 0.3]}  # [units, depth]
  bias: {values: [0.5, 0, -0.5, 1]}
operations:
  - {type: FullyConnected, inputs: [x, weights, bias], output: y}
