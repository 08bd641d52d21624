# Fills a table once, in a graph of its own, as a converter does.
matrix: {precision: [float32]}
precision: $precision
operands:
  words: {type: string, shape: [8]}
operations:
  - {type: CallOnce, options: {init_subgraph_index: fill}}
  - {type: Hashtable, output: table}
  - {type: HashtableFind, inputs: [table, words, [-1]], output: ids}
graphs:
  fill:
    operands:
      vocabulary: {type: string, values: [a, chef, good]}
    operations:
      - {type: Hashtable, output: table}
      - {type: HashtableImport, inputs: [table, vocabulary, [10, 20, 30]]}
