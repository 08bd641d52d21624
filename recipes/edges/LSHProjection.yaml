# Dense and sparse hashes, with and without weights, of rows whose lengths take different paths of the hash.
matrix:
  kind: [DENSE, SPARSE]
  weights:
    weighted: [seeds, rows, {shape: [5], uniform: [-2, 3]}]
    unweighted: [seeds, rows]
  form:
    single-values: {rows: [5], seeds: [4, 9]}
    rows-of-5: {rows: [5, 5], seeds: [7, 3]}
    rows-of-20: {rows: [5, 20], seeds: [3, 17]}
  type: [int32]
operands:
  seeds: {shape: $form.seeds, uniform: [0, 1]}
  rows: {type: $type, shape: $form.rows}
operations:
  - {type: LSHProjection, inputs: $weights, output: y, options: {type: $kind}}
