# Lengths that fit, pad or cut each axis, from 1 or 2 up to a frame of audio, under zero to four batch axes.
matrix:
  form:
    exact: {x: [8, 8], length: [8, 8]}
    smallest: {x: [3, 2, 2], length: [2, 2]}
    padded: {x: [2, 3, 5], length: [4, 16]}
    cut: {x: [2, 7, 11], length: [4, 8]}
    cut-rows: {x: [2, 3, 9, 3], length: [8, 4]}
    cut-columns: {x: [2, 5, 7], length: [16, 4]}
    tall: {x: [32, 2], length: [32, 2]}
    frames: {x: [3, 1, 400], length: [1, 512]}
    rank6: {x: [2, 1, 2, 2, 2, 4], length: [2, 4]}
  precision: [float32]
precision: $precision
operands:
  x: {shape: $form.x}
operations:
  - {type: RFFT2D, inputs: [x, $form.length], output: y}
test: {inputs: {x: {uniform: [-3, 5]}}}
