# Plain recurrent layers: each activation, both layouts, odd sizes, and a state that carries on from run to run.
id: [$op, cells]
x-options: &options {activation: $activation.name, asymmetric_quantize_inputs: $size.asymmetric}
matrix:
  op:
    RNN: {type: RNN, x: [$size.batch, $size.depth], options: *options}
    UnidirectionalSequenceRNN:
      {type: UnidirectionalSequenceRNN, x: $size.sequence, options: {<<: *options, time_major: $size.time_major}}
  size:
    batch-major: {sequence: [3, 4, 9], batch: 3, depth: 9, units: 7, time_major: false, asymmetric: false}
    time-major: {sequence: [3, 2, 35], batch: 2, depth: 35, units: 17, time_major: true, asymmetric: true}
    one-step: {sequence: [1, 1, 1], batch: 1, depth: 1, units: 16, time_major: false, asymmetric: true}
  activation:
    NONE: {name: NONE, x: [-2, 3]}
    RELU: {name: RELU, x: [-2, 3]}
    RELU6: {name: RELU6, x: [-5, 5]}
    RELU_N1_TO_1: {name: RELU_N1_TO_1, x: [-1, 1.5]}
    TANH: {name: TANH, x: [-1, 1.5]}
  precision: [float32, int8-weights]
exclude:
  - {size: one-step, activation: [NONE, RELU, RELU6, RELU_N1_TO_1]}
  - {activation: [NONE, RELU_N1_TO_1], precision: int8-weights}
precision: $precision
operands:
  x: {shape: $op.x}
  weights: {shape: [$size.units, $size.depth], gaussian: [0, 0.2]}
  recurrent_weights: {shape: [$size.units, $size.units], gaussian: [0, 0.2]}
  bias: {shape: [$size.units], uniform: [-1, 1.5]}
  state: {shape: [$size.batch, $size.units], is_variable: true}
operations:
  - {type: $op.type, inputs: [x, weights, recurrent_weights, bias, state], output: y, options: $op.options}
test: {inputs: {x: {uniform: $activation.x}}}
