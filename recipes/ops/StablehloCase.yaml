# Doubles, squares or negates x, as the index says.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  index: {type: int32, shape: []}
  x: {shape: [2, 3]}
operations:
  - {type: StablehloCase, inputs: [index, x], output: y, options: {branch_subgraph_indices: [double, square, negate]}}
graphs:
  double:
    operands:
      x: {shape: [2, 3]}
    operations:
      - {type: Add, inputs: [x, x], output: y}
  square:
    operands:
      x: {shape: [2, 3]}
    operations:
      - {type: Mul, inputs: [x, x], output: y}
  negate:
    operands:
      x: {shape: [2, 3]}
    operations:
      - {type: Mul, inputs: [x, -1], output: y}
