# The coordinates of the elements that are not zero. Only a run can tell how many there are.
matrix: {precision: [float32, float16, int8]}
precision: $precision
operands:
  condition: {shape: [3, 4]}
operations:
  - {type: Where, inputs: [condition], output: y}
test:
  inputs: {condition: {values: [[0, 1, 0, -2], [0, 0, 0, 0], [3, 0.5, 0, 1]]}}
