# Causal masks, of which a finite one may hide a whole row; and the masks that only XNNPACK takes.
matrix:
  mask:
    infinite: {operand: [[[[0, -.inf, -.inf], [0, 0, -.inf], [0, 0, 0]]]]}
    hidden-row: {operand: [[[[0, -1.0e+30, -1.0e+30], [0, 0, -1.0e+30], [-1.0e+30, -1.0e+30, -1.0e+30]]]]}
    matrix: {operand: [[0, -100, -100], [0, 0, -100], [0, 0, 0]]}
operands:
  query: {shape: [1, 3, 2, 4]}
  key: {shape: [1, 3, 1, 4]}
  value: {shape: [1, 3, 1, 4]}
operations:
  - {type: odml.scaled_dot_product_attention, inputs: [query, key, value, $mask.operand], output: y}
test: {inputs: {query: {uniform: [-1, 1]}, key: {uniform: [-2, 2]}}}
