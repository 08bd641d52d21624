# Adds a row above and two below, puts a gap between the columns, and cuts off the last one.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [3, 4]}
operations:
  - type: StablehloPad
    inputs: [x, 0.5]
    output: y
    options: {edge_padding_low: [1, 0], edge_padding_high: [2, -1], interior_padding: [0, 1]}
