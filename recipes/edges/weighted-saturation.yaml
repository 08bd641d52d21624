# Results that pass both ends of their type, from zero points at an end of theirs, and from all-negative inputs.
id: [$op, saturation]
x-bias: &bias {shape: [9], uniform: [-2, 2]}
matrix:
  op:
    Conv2D: {type: Conv2D, x: [1, 5, 5, 2], w: [9, 3, 3, 2], inputs: [x, w, *bias], options: {padding: SAME}}
    DepthwiseConv2D:
      {type: DepthwiseConv2D, x: [1, 6, 6, 9], w: [1, 3, 3, 9], inputs: [x, w, *bias], options: {padding: SAME}}
    TransposeConv:
      {type: TransposeConv, x: [1, 4, 4, 2], w: [9, 3, 3, 2], inputs: [[1, 4, 4, 9], w, x, *bias],
       options: {padding: SAME}}
    FullyConnected: {type: FullyConnected, x: [17, 12], w: [9, 12], inputs: [x, w, *bias], options: {}}
    BatchMatMul: {type: BatchMatMul, x: [2, 9, 12], w: [12, 9], inputs: [x, w], options: {}}
  data:
    positive: {x: [0, 6], y: {min: -3, max: 4}}
    negative: {x: [-6, 0], y: {min: -3, max: 2}}
  precision: [int8, uint8, int16]
exclude:
  - {op: BatchMatMul, precision: uint8}
precision: $precision
operands:
  x: {shape: $op.x}
  w: {shape: $op.w, gaussian: [0, 0.4]}
  y: {quant: $data.y}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y, options: $op.options}
test: {inputs: {x: {uniform: $data.x}}}
