# Each way to combine, with repeated indices, windows that overlap, a permuted index map, and updates out of range,
# which are skipped.
matrix:
  body:
    add: {operations: [{type: StablehloAdd, inputs: [old, new], output: y}], outputs: [y]}
    multiply: {operations: [{type: StablehloMultiply, inputs: [old, new], output: y}], outputs: [y]}
    maximum: {operations: [{type: StablehloMaximum, inputs: [old, new], output: y}], outputs: [y]}
    minimum: {operations: [{type: StablehloMinimum, inputs: [old, new], output: y}], outputs: [y]}
    replace: {operations: [], outputs: [new]}
  form:
    rows: {at: [[3], [0], [9], [3]], updates: [4, 9], window: [1], inserted: [0], map: [0], vector: 1}
    blocks: {at: [[1, 2, 6], [0, 1, 3]], updates: [2, 3, 3], window: [0, 2], inserted: [], map: [1, 0], vector: 0}
  type: [float32, int32]
exclude:
  - {form: blocks, type: int32}
operands:
  x: {type: $type, shape: [5, 9]}
  updates: {type: $type, shape: $form.updates}
operations:
  - type: StablehloScatter
    inputs: [x, $form.at, updates]
    output: y
    options:
      update_window_dims: $form.window
      inserted_window_dims: $form.inserted
      scatter_dims_to_operand_dims: $form.map
      index_vector_dim: $form.vector
      update_computation: combine
graphs:
  combine:
    operands: {old: {type: $type}, new: {type: $type}}
    inputs: [old, new]
    operations: $body.operations
    outputs: $body.outputs
