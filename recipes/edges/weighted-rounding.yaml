# Rescaling of the sums, on both sides of zero. Inputs and weights have steps of 1/4, so a result's step of 1/8 is a
# multiplier of 1/2 and every odd sum is a tie. Multipliers above 1 shift to the left.
id: [$op, rounding]
x-bias: &bias {shape: [8], uniform: [0.1, 1]}
matrix:
  op:
    Conv2D: {type: Conv2D, x: [1, 9, 9, 2], w: [8, 2, 2, 2], inputs: [x, w, *bias]}
    DepthwiseConv2D: {type: DepthwiseConv2D, x: [1, 9, 10, 8], w: [1, 2, 3, 8], inputs: [x, w, *bias]}
    TransposeConv: {type: TransposeConv, x: [1, 7, 7, 2], w: [8, 2, 2, 2], inputs: [[1, 8, 8, 8], w, x, *bias]}
    FullyConnected: {type: FullyConnected, x: [64, 8], w: [8, 8], inputs: [x, w, *bias]}
    BatchMatMul: {type: BatchMatMul, x: [2, 32, 8], w: [8, 8], inputs: [x, w]}
  multiplier:
    half: {step: 0.125, x: [-4, 6], w: [-2, 2]}
    eighth: {step: 0.5, x: [-8, 12], w: [-4, 4]}
    one: {step: 0.0625, x: [-2, 3], w: [-1.5, 1.5]}
    below-one: {step: 0.0626, x: [-2, 3], w: [-1.5, 1.5]}
    above-two: {step: 0.023, x: [-1, 1.5], w: [-1, 1]}
  precision: [int8, uint8, int16]
exclude:
  - {op: BatchMatMul, precision: uint8}
  - {multiplier: [one, below-one], precision: [uint8, int16]}
precision: $precision
operands:
  x: {shape: $op.x, quant: {scale: 0.25}}
  w: {shape: $op.w, uniform: $multiplier.w, quant: {scale: 0.25}}
  y: {quant: {scale: $multiplier.step}}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y}
test: {inputs: {x: {uniform: $multiplier.x}}}
