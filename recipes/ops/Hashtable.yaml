# Two handles with one table_id are one table.
matrix: {precision: [float32]}
precision: $precision
operands:
  words: {type: string, shape: [8]}
  keys: {type: string, values: [a, chef, good]}
operations:
  - {type: Hashtable, output: writer, options: {table_id: 1, key_dtype: string, value_dtype: int64}}
  - {type: Hashtable, output: reader, options: {table_id: 1, key_dtype: string, value_dtype: int64}}
  - {type: HashtableImport, inputs: [writer, keys, [1, 2, 3]]}
  - {type: HashtableFind, inputs: [reader, words, [0]], output: ids}
