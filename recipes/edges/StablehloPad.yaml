# Edges, gaps, and negative edges that cut at a value and within a gap.
matrix:
  form:
    edges: {shape: [2, 3, 17], low: [1, 0, 2], high: [0, 2, 1], gaps: [0, 0, 0]}
    gaps: {shape: [3, 1, 4], low: [0, 1, 0], high: [0, 0, 0], gaps: [1, 3, 2]}
    cropped: {shape: [5, 6], low: [-1, -2], high: [-2, 1], gaps: [0, 0]}
    cropped-gaps: {shape: [4, 5], low: [-1, -3], high: [2, -4], gaps: [1, 2]}
    rank5: {shape: [2, 2, 3, 2, 3], low: [1, 0, -1, 0, 2], high: [0, 1, 1, 0, -1], gaps: [0, 1, 0, 2, 1]}
  precision: [float32, int8, int16]
exclude:
  - {form: [edges, gaps, cropped, rank5], precision: int16}
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - type: StablehloPad
    inputs: [x, 1.5]
    output: y
    options: {edge_padding_low: $form.low, edge_padding_high: $form.high, interior_padding: $form.gaps}
