# Equal sizes, where only the values show a permutation taken for its inverse, and low and high ranks.
matrix:
  form:
    matrix: {shape: [17, 9], permutation: [1, 0]}
    cube: {shape: [3, 3, 3], permutation: [1, 2, 0]}
    identity: {shape: [3, 5], permutation: [0, 1]}
    rank6: {shape: [2, 3, 1, 2, 3, 2], permutation: [4, 0, 5, 2, 1, 3]}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -1, max: 5}}
operations:
  - {type: StablehloTranspose, inputs: [x], output: y, options: {permutation: $form.permutation}}
