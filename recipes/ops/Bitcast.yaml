# The four bytes of each float. The result declares its type, and gains a dimension.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [2, 3]}
  y: {type: uint8}
operations:
  - {type: Bitcast, inputs: [x], output: y}
