# Doubles or squares x, as the condition says.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  condition: {type: bool, shape: []}
  x: {shape: [2, 3]}
operations:
  - {type: If, inputs: [condition, x], output: y, options: {then: double, else: square}}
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
