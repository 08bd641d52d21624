# A padded max pool of 3 by 3, with stride 2.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [6, 7]}
operations:
  - type: StablehloReduceWindow
    inputs: [x, -100]
    output: y
    options: {window_dimensions: [3, 3], window_strides: [2, 2], padding: [1, 1, 1, 1], body_subgraph_index: larger}
graphs:
  larger:
    operands:
      a: {shape: []}
      b: {shape: []}
    operations:
      - {type: StablehloMaximum, inputs: [a, b], output: y}
