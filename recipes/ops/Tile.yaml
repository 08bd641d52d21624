# Repeats a matrix twice down and three times across.
operands:
  x: {shape: [2, 3]}
operations:
  - {type: Tile, inputs: [x, [2, 3]], output: y}
