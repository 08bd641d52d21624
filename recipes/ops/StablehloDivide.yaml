# x, divided by constants. StableHLO does not broadcast.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 8]}
operations:
  - {type: StablehloDivide, inputs: [x, {shape: [4, 8], uniform: [1, 3]}], output: y}
