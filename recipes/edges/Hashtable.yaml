# Tables with different ids hold different entries for the same keys.
matrix: {type: [string]}
operands:
  words: {type: $type, shape: [4]}
operations:
  - {type: Hashtable, output: first, options: {table_id: 1}}
  - {type: Hashtable, output: second, options: {table_id: 257}}
  - {type: HashtableImport, inputs: [first, [salt, oil], [1, 2]]}
  - {type: HashtableImport, inputs: [second, [oil, rice], [3, 4]]}
  - {type: HashtableFind, inputs: [first, words, [-1]], output: y}
  - {type: HashtableFind, inputs: [second, words, [-2]], output: z}
test:
  inputs: {words: {values: [rice, salt, oil, egg]}}
