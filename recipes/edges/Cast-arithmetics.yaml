# NaN becomes the highest integer in LiteRT, and 0 in TFLM.
matrix: {type: [int32]}
operands:
  x: {shape: [7]}
  y: {type: $type}
operations:
  - {type: Cast, inputs: [x], output: y}
test:
  inputs: {x: {values: [2.5, .nan, -7.75, 100, .nan, -1, 40]}}
