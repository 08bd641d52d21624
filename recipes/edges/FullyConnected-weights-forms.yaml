# Weights with one scale or four bits, for a single row, for whole tiles and for long rows with a tail.
matrix:
  form:
    one-row: {x: [1, 35], w: [17, 35], b: [17], options: {}}
    whole-tiles: {x: [2, 4, 32], w: [16, 32], b: [16], options: {keep_num_dims: true, activation: RELU}}
    long-rows: {x: [5, 258], w: [7, 258], b: [7], options: {}}
  weights:
    one-scale: {type: null, quant: {per_channel: false}}
    int4: {type: int4, quant: null}
    int4-one-scale: {type: int4, quant: {per_channel: false}}
  precision: [int8, int16]
precision: $precision
operands:
  x: {shape: $form.x}
  w: {type: $weights.type, shape: $form.w, gaussian: [0.02, 0.3], quant: $weights.quant}
operations:
  - {type: FullyConnected, inputs: [x, w, {shape: $form.b, uniform: [0.5, 3]}], output: y, options: $form.options}
test: {inputs: {x: {uniform: [-3, 5]}}}
