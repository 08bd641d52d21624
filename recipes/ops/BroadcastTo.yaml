# Repeats a column along its axis of size 1, and along a new leading axis.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [3, 1]}
operations:
  - {type: BroadcastTo, inputs: [x, [2, 3, 4]], output: y}
