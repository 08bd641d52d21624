# No dimension contracted, all, and lists that pair dimensions out of order. Results that are wider than the operands.
matrix:
  form:
    outer: {lhs: [3, 2], rhs: [5], lhs_batch: [], rhs_batch: [], lhs_sum: [], rhs_sum: []}
    long: {lhs: [257, 3], rhs: [257], lhs_batch: [], rhs_batch: [], lhs_sum: [0], rhs_sum: [0]}
    batches-only: {lhs: [9, 17], rhs: [17, 9], lhs_batch: [0], rhs_batch: [1], lhs_sum: [1], rhs_sum: [0]}
    crossed: {lhs: [3, 2, 4, 3, 2], rhs: [2, 3, 3, 5, 2], lhs_batch: [4, 1], rhs_batch: [0, 4], lhs_sum: [3, 0], rhs_sum: [1, 2]}
  types:
    float32: {operands: float32, result: float32, precision: [DEFAULT, DEFAULT]}
    float16-to-float32: {operands: float16, result: float32, precision: [HIGHEST, HIGHEST]}
    int8-to-int32: {operands: int8, result: int32, precision: [DEFAULT, DEFAULT]}
operands:
  lhs: {type: $types.operands, shape: $form.lhs}
  rhs: {type: $types.operands, shape: $form.rhs}
  y: {type: $types.result}
operations:
  - type: StablehloDotGeneral
    inputs: [lhs, rhs]
    output: y
    options:
      lhs_batching_dimensions: $form.lhs_batch
      rhs_batching_dimensions: $form.rhs_batch
      lhs_contracting_dimensions: $form.lhs_sum
      rhs_contracting_dimensions: $form.rhs_sum
      precision_config: $types.precision
