# TFLM takes the first scale for every row.
operands:
  ids: {type: int32, shape: [7]}
  table: {type: int8, shape: [5, 4], uniform: [-127, 127], quant: {scale: [0.01, 0.3, 0.05, 1.5, 0.11], quantized_dimension: 0}}
  y: {type: float32}
operations:
  - {type: EmbeddingLookup, inputs: [ids, table], output: y}
