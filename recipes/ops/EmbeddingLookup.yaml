# Six rows of a table of ten.
operands:
  ids: {type: int32, shape: [6]}
  table: {shape: [10, 4], gaussian: [0, 1]}
operations:
  - {type: EmbeddingLookup, inputs: [ids, table], output: y}
