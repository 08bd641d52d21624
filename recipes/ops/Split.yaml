# Three equal parts of the middle axis. The axis is the first operand.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 6, 4]}
operations:
  - {type: Split, inputs: [1, x], outputs: [a, b, c]}
