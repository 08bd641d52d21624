# An activation after each operator that can receive one, in each precision that both have.
# The range of x takes the receiver's result h past each bound of the activation. Quantized, h and a clamp's result
# share the whole range of h, so saturation cannot hide a lost clamp.
matrix:
  act:
    ReLU: {type: ReLU, target: tflite, x: [-4, 4]}
    ReLU6: {type: ReLU6, target: tflite, x: [-6, 11]}
    ReLUN1To1: {type: ReLUN1To1, target: tflite, x: [-2, 2]}
    Tanh: {type: Tanh, target: numpy, x: [-2, 2]}
    HardSwish: {type: HardSwish, target: numpy, x: [-6, 6]}
  receiver:
    Conv2D: &image
      type: Conv2D
      operands: {x: {shape: [1, 6, 6, 4]}}
      values: {x: {uniform: $act.x}}
      inputs: [x, {shape: [4, 2, 2, 4], gaussian: [0, 0.2]}, &bias [0.5, -0.5, 0.25, 0]]
      options: {}
      leaves: [$receiver.type]
    DepthwiseConv2D: {<<: *image, type: DepthwiseConv2D, inputs: [x, {shape: [1, 2, 2, 4], gaussian: [0, 0.4]}, *bias]}
    TransposeConv:
      <<: *image
      type: TransposeConv
      inputs: [[1, 7, 7, 4], {shape: [4, 2, 2, 4], gaussian: [0, 0.2]}, x, *bias]
    Conv3D: &volume
      <<: *image
      type: Conv3D
      operands: {x: {shape: [1, 2, 5, 5, 4]}}
      inputs: [x, {shape: [1, 2, 2, 4, 4], gaussian: [0, 0.2]}, *bias]
    Conv3DTranspose:
      <<: *volume
      type: Conv3DTranspose
      inputs: [[1, 2, 6, 6, 4], {shape: [1, 2, 2, 4, 4], gaussian: [0, 0.2]}, x, *bias]
    FullyConnected:
      <<: *image
      type: FullyConnected
      operands: {x: {shape: [24, 16]}}
      inputs: [x, {shape: [4, 16], gaussian: [0, 0.3]}, *bias]
    BatchNorm:
      <<: *image
      type: BatchNorm
      inputs: [x, [2, -0.5, 1, 0.75], *bias, [0.5, 1, -0.5, 0], [4, 0.25, 2, 1]]
      leaves: [Mul, Add]
    Add: &pair
      <<: *image
      type: Add
      operands: {x: {shape: [1, 6, 6, 4]}, other: {shape: [1, 6, 6, 4]}}
      values: {x: {uniform: $act.x}, other: {uniform: [-1.5, 1.5]}}
      inputs: [x, other]
    Sub: {<<: *pair, type: Sub}
    Mul: {<<: *pair, type: Mul}
    # The integer kernels overflow unless the divisors are of one size.
    Div: {<<: *pair, type: Div, values: {x: {uniform: $act.x}, other: {uniform: [0.75, 1]}}}
    AveragePool2D: &pool {<<: *image, type: AveragePool2D, inputs: [x], options: {filter_height: 1, filter_width: 2}}
    MaxPool2D: {<<: *pool, type: MaxPool2D}
    L2Pool2D: {<<: *pool, type: L2Pool2D}
  precision:
    float32: {name: float32, leaves: $receiver.leaves}
    float16: {name: float16, leaves: $receiver.leaves}
    int8: {name: int8, leaves: $receiver.leaves}
    uint8: {name: uint8, leaves: $receiver.leaves}
    int16: {name: int16, leaves: $receiver.leaves}
    int8-weights: {name: int8-weights, leaves: $receiver.leaves}
    float16-weights: {name: float16-weights, leaves: [Dequantize, Dequantize, $receiver.type]}
  form:
    plain: {outputs: [y], target: $act.target, leaves: $precision.leaves}
    exposed: {outputs: [h, y], target: $act.target, leaves: unchanged}
    # Stock kernels ignore a fused TANH, and have no fused HardSwish.
    stock: {outputs: [y], target: tflite, leaves: unchanged}
exclude:
  - {act: [ReLU, ReLU6, ReLUN1To1], form: stock}
  - {act: ReLU, receiver: L2Pool2D}  # which is never negative
  - {receiver: [Conv3D, Conv3DTranspose, L2Pool2D], precision: [int8, uint8, int16, int8-weights]}
  - receiver: [BatchNorm, Add, Sub, Mul, Div, AveragePool2D, MaxPool2D, L2Pool2D]
    precision: [int8-weights, float16-weights]
  - {act: [ReLUN1To1, HardSwish], precision: int16}
precision: $precision.name
operands: $receiver.operands
operations:
  - {type: $receiver.type, inputs: $receiver.inputs, output: h, options: $receiver.options}
  - {type: $act.type, inputs: [h], output: y}
outputs: $form.outputs
test:
  inputs: $receiver.values
  optimize: {passes: [fuse-activation], target: $form.target, leaves: $form.leaves}
