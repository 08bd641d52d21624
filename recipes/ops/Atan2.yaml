# The angle of the point (across, up), from -pi to pi.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  up: {shape: [4, 8]}
  across: {shape: [4, 8]}
operations:
  - {type: Atan2, inputs: [up, across], output: y}
