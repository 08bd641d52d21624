# Directions of unequal width, merged or apart, in both layouts, with a second input that is weighed or stacked.
x-operands: &operands
  x: {shape: $layout.x}
  fw_state: {shape: [2, 9], is_variable: true}
  bw_state: {shape: [2, 3], is_variable: true}
matrix:
  layout:
    batch-major: {x: [2, 4, 5], time_major: false, activation: TANH}
    time-major: {x: [4, 2, 5], time_major: true, activation: RELU}
  results:
    apart: {names: [forward, backward], asymmetric: false}
    merged: {names: [both], asymmetric: true}
  aux:
    alone: {input: null, fw: null, bw: null, operands: *operands}
    weighed: {input: aux, fw: {shape: [9, 5], gaussian: [0, 0.1]}, bw: {shape: [3, 5], gaussian: [0, 0.1]},
              operands: &two-inputs {<<: *operands, aux: {shape: $layout.x}}}
    stacked: {input: aux, fw: null, bw: null, operands: *two-inputs}
  precision: [float32, int8-weights]
exclude:
  - {layout: batch-major, aux: stacked}
  - {layout: time-major, precision: int8-weights}
precision: $precision
operands: $aux.operands
operations:
  - type: BidirectionalSequenceRNN
    inputs:
      input: x
      fw_weights: {shape: [9, 5], gaussian: [0, 0.1]}
      fw_recurrent_weights: {shape: [9, 9], gaussian: [0, 0.3]}
      fw_bias: {shape: [9], uniform: [-0.5, 1]}
      fw_hidden_state: fw_state
      bw_weights: {shape: [3, 5], gaussian: [0, 0.1]}
      bw_recurrent_weights: {shape: [3, 3], gaussian: [0, 0.3]}
      bw_bias: {shape: [3], uniform: [-0.5, 1]}
      bw_hidden_state: bw_state
      aux_input: $aux.input
      fw_aux_weights: $aux.fw
      bw_aux_weights: $aux.bw
    outputs: $results.names
    options: {activation: $layout.activation, time_major: $layout.time_major,
              asymmetric_quantize_inputs: $results.asymmetric}
