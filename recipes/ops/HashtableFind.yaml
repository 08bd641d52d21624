# The id of each word in a vocabulary, or -1.
matrix: {precision: [float32]}
precision: $precision
operands:
  words: {type: string, shape: [2, 4]}
  vocabulary: {type: string, values: [a, chef, good]}
operations:
  - {type: Hashtable, output: table}
  - {type: HashtableImport, inputs: [table, vocabulary, [10, 20, 30]]}
  - {type: HashtableFind, inputs: [table, words, [-1]], output: ids}
