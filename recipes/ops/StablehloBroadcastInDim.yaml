# Repeats x along a new middle dimension, and along its own last one. The result declares its shape.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [4, 1]}
  y: {shape: [4, 3, 2]}
operations:
  - {type: StablehloBroadcastInDim, inputs: [x], output: y, options: {broadcast_dimensions: [0, 2]}}
