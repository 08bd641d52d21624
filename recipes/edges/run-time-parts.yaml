# An axis or a k that arrives as an input, and decides the shapes of both results.
id: [$op, run-time]
matrix:
  op:
    Split: {type: Split, inputs: [s, x], s: -2}
    SplitV: {type: SplitV, inputs: [x, [3, -1], s], s: 1}
    TopKV2: {type: TopKV2, inputs: [x, s], s: 3}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: [2, 4, 6, 9], quant: {min: -1, max: 5}}
  s: {type: int32, shape: []}
operations:
  - {type: $op.type, inputs: $op.inputs, outputs: [y, z]}
test:
  inputs: {s: {values: $op.s}}
