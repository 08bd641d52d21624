# A float result from a table of 8, 4 or 2 bits, with one scale or one for each row.
matrix:
  scales:
    per-tensor: {scale: 0.07}
    per-row: {scale: [0.01, 0.3, 0.05, 1.5, 0.11], quantized_dimension: 0}
  form:
    matrix: {shape: [5, 36], result: float32}
    rank3-to-float16: {shape: [5, 3, 4], result: float16}
  type:
    int8: {name: int8, data: [-127, 127]}
    int4: {name: int4, data: [-8, 7]}
    int2: {name: int2, data: [-2, 1]}
exclude:
  - {scales: per-row, form: matrix, type: int8}  # TFLM takes the first scale for every row
operands:
  ids: {type: int32, shape: [7]}
  table: {type: $type.name, shape: $form.shape, uniform: $type.data, quant: $scales}
  y: {type: $form.result}
operations:
  - {type: EmbeddingLookup, inputs: [ids, table], output: y}
test:
  inputs: {ids: {values: [4, 0, 1, 1, 3, 2, 4]}}
