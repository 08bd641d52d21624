# Ranks, memories that a few runs fill and shift, odd depths and batches, activations, and no bias.
matrix:
  form:  # filters = units * rank, and state = [batch, filters * memory]
    rank1: {x: [1, 16], depth: 16, filters: 8, rank: 1, memory: 3, state: [1, 24], bias: [8]}
    rank3: {x: [3, 9], depth: 9, filters: 15, rank: 3, memory: 2, state: [3, 30], bias: [5]}
    no-memory: {x: [2, 35], depth: 35, filters: 18, rank: 2, memory: 1, state: [2, 18], bias: [9]}
    long-memory: {x: [2, 1], depth: 1, filters: 17, rank: 1, memory: 9, state: [2, 153], bias: [17]}
  variant:
    RELU: {name: RELU, asymmetric: false, bias: &bias {shape: $form.bias, uniform: [0.2, 2]}}
    RELU-no-bias: {name: RELU, asymmetric: true, bias: null}
    NONE: {name: NONE, asymmetric: true, bias: *bias}
    RELU6: {name: RELU6, asymmetric: false, bias: *bias}
    TANH: {name: TANH, asymmetric: false, bias: *bias}
  precision: [float32, int8, int8-weights]
exclude:
  - {variant: RELU-no-bias, precision: [float32, int8]}  # TFLM crashes on these
  - {variant: [NONE, RELU6, TANH], precision: int8}
  - {variant: [RELU-no-bias, RELU6, TANH], form: [rank1, long-memory]}
precision: $precision
operands:
  x: {shape: $form.x}
  weights_feature: {shape: [$form.filters, $form.depth], gaussian: [0, 0.4]}
  weights_time: {shape: [$form.filters, $form.memory], gaussian: [0, 0.6]}
  state: {shape: $form.state, is_variable: true}
operations:
  - type: SVDF
    inputs: [x, weights_feature, weights_time, $variant.bias, state]
    output: y
    options: {rank: $form.rank, activation: $variant.name, asymmetric_quantize_inputs: $variant.asymmetric}
test: {inputs: {x: {uniform: [-3, 5]}}}
