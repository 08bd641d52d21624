# Float rows beside quantized weights: both ways to quantize the rows, with each kind of weights.
matrix:
  rows: {symmetric: false, asymmetric: true}
  weights:
    channel-scales: {type: null, quant: null}
    one-scale: {type: null, quant: {per_channel: false}}
    int4: {type: int4, quant: null}
  form:
    tails: {x: [2, 3, 38], w: [9, 38], clamp: RELU6}
    whole-vectors: {x: [4, 32], w: [9, 32], clamp: NONE}
    one-row: {x: [1, 14], w: [9, 14], clamp: RELU}
  precision: [int8-weights]
precision: $precision
operands:
  x: {shape: $form.x}
  w: {type: $weights.type, shape: $form.w, gaussian: [0.02, 0.2], quant: $weights.quant}
operations:
  - type: FullyConnected
    inputs: [x, w, {shape: [9], uniform: [-1, 2]}]
    output: y
    options: {asymmetric_quantize_inputs: $rows, activation: $form.clamp, keep_num_dims: true}
test: {inputs: {x: {gaussian: [1, 2]}}}
