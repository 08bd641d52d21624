# Activations that must stay. fuse-activation.yaml has those after a graph output, and Tanh and HardSwish.
matrix:
  case:
    second_consumer: &base
      operands: {x: &x {shape: [1, 6, 6, 4]}}
      operations:
        - &conv {type: Conv2D, inputs: [x, {shape: [4, 2, 2, 4], gaussian: [0, 0.2]}, [2, -1, 0.5, 1]], output: h}
        - &relu {type: ReLU, inputs: [h], output: y}
        - {type: Sub, inputs: [y, h], output: z}
    two_clamps: {<<: *base, operations: [*conv, *relu, {type: ReLUN1To1, inputs: [h], output: z}]}
    moved_to_second_consumer:
      <<: *base
      operations:
        - *conv
        - &move {type: Transpose, inputs: [h, [0, 3, 1, 2]], output: moved}
        - &clamp {type: ReLU, inputs: [moved], output: y}
        - {type: Sub, inputs: [y, moved], output: z}
    second_consumer_before_move: {<<: *base, operations: [*conv, *move, *clamp, {type: Add, inputs: [h, h], output: z}]}
    # The values that it adds are below the bound.
    padded:
      <<: *base
      operations:
        - *conv
        - {type: PadV2, inputs: [h, [[0, 0], [0, 1], [0, 0], [0, 0]], -2], output: moved}
        - *clamp
    # Stock kernels refuse or ignore the activation that these two have an option for.
    concatenation: {<<: *base, operations: [{type: Concatenation, inputs: [x, x], output: h, options: {axis: 3}}, *relu]}
    l2_normalize: {<<: *base, operations: [{type: L2Normalize, inputs: [x], output: h}, *relu]}
    # No activation has the bounds 0 and 1, or a lower bound of 2.
    already_clamped: {<<: *base, operations: [{<<: *conv, options: {activation: RELU_N1_TO_1}}, *relu]}
    zero_to_one: {<<: *base, operations: [*conv, {type: ReLU0To1, inputs: [h], output: y}]}
    other_bound: {<<: *base, operations: [*conv, {type: Maximum, inputs: [h, 2], output: y}]}
    bound_by_channel: {<<: *base, operations: [*conv, {type: Maximum, inputs: [h, [0, 0, 0, -1]], output: y}]}
    leaky: {<<: *base, operations: [*conv, {type: LeakyRelu, inputs: [h], output: y, options: {alpha: 0.1}}]}
    # Rounding twice gives other integers than rounding once.
    requantizing:
      operands:
        x: *x
        h: {quant: {scale: 0.125, zero_point: 0}}
        y: {quant: {scale: 0.05, zero_point: -128}}
      operations: [*conv, *relu]
  precision: [float32, int8]
exclude: {case: requantizing, precision: float32}
precision: $precision
operands: $case.operands
operations: $case.operations
test:
  inputs: {x: {uniform: [-8, 8]}}
  optimize: {passes: [fuse-activation], leaves: unchanged}
