# int4 weights with a scale for each block of a row, as in language models. The last block may be cut short.
matrix:
  form:
    whole-blocks: {x: [3, 64], w: [6, 64], grid: [6, 2], block: [1, 32]}
    short-block: {x: [3, 40], w: [6, 40], grid: [3, 3], block: [2, 16]}
  rows: {symmetric: false, asymmetric: true}
operands:
  x: {shape: $form.x}
  scales: {type: float16, shape: $form.grid, uniform: [0.01, 0.1]}
  w: {type: int4, shape: $form.w, uniform: [-8, 7], quant: {blocks: {scales: scales, block_shape: $form.block}}}
operations:
  - type: FullyConnected
    inputs: [x, w, [0.5, -1, 2, 1, -0.5, 3]]
    output: y
    options: {asymmetric_quantize_inputs: $rows}
test: {inputs: {x: {uniform: [-3, 5]}}}
