# Three units of two filters each, which remember their last five results from run to run.
matrix: {precision: [float32, float16, int8, int8-weights, float16-weights]}
precision: $precision
operands:
  x: {shape: [2, 4]}
  weights_feature: {shape: [6, 4], gaussian: [0, 0.5]}  # [filters, depth]
  weights_time: {shape: [6, 5], gaussian: [0, 0.5]}  # [filters, memory]
  bias: {values: [0.5, 0, -0.5]}
  state: {shape: [2, 30], is_variable: true}  # [batch, filters * memory]
operations:
  - type: SVDF
    inputs: [x, weights_feature, weights_time, bias, state]
    output: y
    options: {rank: 2, activation: RELU}  # the only one that LiteRT's int8 form takes
