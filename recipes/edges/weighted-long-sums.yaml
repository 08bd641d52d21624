# Sums of over a thousand terms. With one sign they pass 24 bits in int8 and 32 in int16, as do the biases, and any two
# neighbouring products pass 16 bits.
id: [$op, long-sums]
x-bias: &bias {shape: [6], uniform: $terms.bias}
matrix:
  op:
    Conv2D: {type: Conv2D, x: [1, 4, 5, 131], w: [6, 3, 3, 131], inputs: [x, w, *bias]}
    DepthwiseConv2D: {type: DepthwiseConv2D, x: [1, 35, 36, 2], w: [1, 33, 33, 6], inputs: [x, w, *bias]}
    TransposeConv: {type: TransposeConv, x: [1, 3, 3, 131], w: [6, 3, 3, 131], inputs: [[1, 5, 5, 6], w, x, *bias]}
    FullyConnected: {type: FullyConnected, x: [9, 1155], w: [6, 1155], inputs: [x, w, *bias]}
    BatchMatMul: {type: BatchMatMul, x: [9, 1155], w: [1155, 6], inputs: [x, w]}
  terms:
    mixed: {x: [-4, 6], w: [-1, 1], bias: [-20, 30], y: {min: -70, max: 85}}
    one-sign: {x: [3, 6], w: [0.5, 1], bias: [-7000, 4000], y: null}
  precision: [float32, int8, uint8, int16, int8-weights]
exclude:
  - {op: BatchMatMul, precision: uint8}
  - {op: BatchMatMul, terms: one-sign, precision: int8}
  - {terms: one-sign, precision: float32}
  - {terms: mixed, precision: [uint8, int8-weights]}
precision: $precision
operands:
  x: {shape: $op.x}
  w: {shape: $op.w, uniform: $terms.w}
  y: {quant: $terms.y}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y}
test: {inputs: {x: {uniform: $terms.x}}}
