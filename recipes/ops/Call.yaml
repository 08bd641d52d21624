# SiLU, in a graph of its own.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 8]}
operations:
  - {type: Call, inputs: [x], output: y, options: {subgraph: silu}}
graphs:
  silu:
    operands:
      x: {shape: [2, 8]}
    operations:
      - {type: Logistic, inputs: [x], output: gate}
      - {type: Mul, inputs: [x, gate], output: y}
