# Three hashes of four bits each, over five weighted rows.
matrix: {precision: [float32]}
precision: $precision
operands:
  seeds: {shape: [3, 4], uniform: [0, 1]}
  rows: {type: int32, shape: [5, 2]}
  weights: {shape: [5]}
operations:
  - {type: LSHProjection, inputs: [seeds, rows, weights], output: hashes, options: {type: SPARSE}}
