# Six rows of a table of ten.
matrix: {precision: [float32, float16, int8, uint8, int16, int8-weights, float16-weights]}
precision: $precision
operands:
  ids: {type: int32, shape: [6]}
  table: {shape: [10, 4], gaussian: [0, 1]}
operations:
  - {type: EmbeddingLookup, inputs: [ids, table], output: y}
