# SiLU, as a named operation and the graph that it stands for.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 8]}
operations:
  - {type: StablehloComposite, inputs: [x], output: y, options: {name: example.silu, decomposition_subgraph_index: silu}}
graphs:
  silu:
    operands:
      x: {shape: [2, 8]}
    operations:
      - {type: Logistic, inputs: [x], output: gate}
      - {type: Mul, inputs: [x, gate], output: y}
