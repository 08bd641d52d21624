# Strings of unequal lengths, one of them empty, whose offsets must be made anew.
id: [$op, strings]
matrix:
  op:
    Reshape: {type: Reshape, inputs: [x, [2, 3]], output: y}
    ExpandDims: {type: ExpandDims, inputs: [x, 0], output: y}
    Gather: {type: Gather, inputs: [x, [5, 0, 3, 0]], output: y}
    GatherNd: {type: GatherNd, inputs: [x, [[5], [3], [1]]], output: y}
    Tile: {type: Tile, inputs: [x, [3]], output: y}
  type: [string]
operands:
  x: {type: $type, shape: [6]}
operations: [$op]
test:
  inputs: {x: {values: [a, pinch, of salt, "", crème brûlée, to taste]}}
