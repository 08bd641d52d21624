# x == levels, broadcast. Drawn floats would never be equal, so the values are given.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [8, 1]}
  levels: {values: [-2, -1, 0, 3]}
operations:
  - {type: Equal, inputs: [x, levels], output: y}
test:
  inputs: {x: {values: [3, -1, 0.5, 0, -2, 4, -1, -3]}}
