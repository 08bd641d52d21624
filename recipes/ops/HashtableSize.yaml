# The number of different words among four.
matrix: {precision: [float32]}
precision: $precision
operands:
  words: {type: string, shape: [4]}
operations:
  - {type: Hashtable, output: table}
  - {type: HashtableImport, inputs: [table, words, [1, 2, 3, 4]]}
  - {type: HashtableSize, inputs: [table], output: size}
