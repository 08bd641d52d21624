# Repeats a matrix twice down and three times across.
matrix: {precision: [float32, float16, int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: [2, 3]}
operations:
  - {type: Tile, inputs: [x, [2, 3]], output: y}
