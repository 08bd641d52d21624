# Both layouts, results merged or apart, the optional parts of a cell, and a second input that is weighed or stacked.
x-parts:
  - &input {shape: [7, 5], gaussian: [0, 0.1]}
  - &recurrent {shape: [7, $form.outputs], gaussian: [0, 0.4]}
  - &vector {shape: [7], uniform: [-0.7, 1.5]}
  - &output-state {shape: [$layout.batch, $form.outputs], is_variable: true}
  - &cell-state {shape: [$layout.batch, 7], is_variable: true}
  - &operands {x: {shape: $layout.x}, fw_h: *output-state, fw_c: *cell-state, bw_h: *output-state, bw_c: *cell-state}
  - &two-inputs {<<: *operands, aux: {shape: $layout.x}}
matrix:
  layout:
    time-major: {x: [4, 2, 5], batch: 2, time_major: true, results: [forward, backward]}
    time-major-merged: {x: [3, 3, 5], batch: 3, time_major: true, results: [both]}
    batch-major: {x: [2, 4, 5], batch: 2, time_major: false, results: [forward, backward]}
    batch-major-merged: {x: [1, 4, 5], batch: 1, time_major: false, results: [both]}
  form:  # w, r and b are the input gate's
    plain: &plain {operands: *operands, w: *input, r: *recurrent, b: *vector, peephole: null, outputs: 7,
                   projection: null, projection_bias: null, aux: null, aux_weights: null, clip: 0,
                   activation: TANH, asymmetric: false}
    coupled-peepholes: {<<: *plain, w: null, r: null, b: null, peephole: *vector, clip: 0.5}
    projection: {<<: *plain, outputs: 4, projection: {shape: [4, 7], gaussian: [0, 0.8]},
                 projection_bias: {shape: [4], uniform: [-0.3, 0.3]}, clip: 0.6}
    relu-asymmetric: {<<: *plain, activation: RELU, asymmetric: true}
    weighed: {<<: *plain, operands: *two-inputs, aux: aux, aux_weights: *input}
    stacked: {<<: *plain, operands: *two-inputs, aux: aux}
  precision: [float32, int8-weights]
exclude:
  - {layout: [time-major, batch-major-merged], precision: int8-weights}
precision: $precision
operands: $form.operands
operations:
  - type: BidirectionalSequenceLSTM
    inputs: [x,
             $form.w, *input, *input, *input, $form.r, *recurrent, *recurrent, *recurrent,  # forward
             null, $form.peephole, $form.peephole, $form.b, *vector, *vector, *vector,
             $form.projection, $form.projection_bias,
             $form.w, *input, *input, *input, $form.r, *recurrent, *recurrent, *recurrent,  # backward
             null, $form.peephole, $form.peephole, $form.b, *vector, *vector, *vector,
             $form.projection, $form.projection_bias,
             fw_h, fw_c, bw_h, bw_c, $form.aux,
             $form.aux_weights, $form.aux_weights, $form.aux_weights, $form.aux_weights,
             $form.aux_weights, $form.aux_weights, $form.aux_weights, $form.aux_weights]
    outputs: $layout.results
    options: {time_major: $layout.time_major, cell_clip: $form.clip, proj_clip: $form.clip,
              activation: $form.activation, asymmetric_quantize_inputs: $form.asymmetric}
