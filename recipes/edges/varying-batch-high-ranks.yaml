# Ranks past those that many kernels have room for. The batch varies, so TFLM, which aborts on them, skips these.
id: [$op, varying-batch-rank6]
matrix:
  op:
    Slice: {type: Slice, inputs: [x, [0, 1, 0, 1, 0, 2], [-1, 2, 2, -1, 2, 2]]}
    PRelu: {type: PRelu, inputs: [x, {shape: [3, 1, 3, 1, 4], uniform: [-0.7, 1.8]}]}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: [-1, 3, 2, 3, 3, 4]}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y}
test: {inputs: {x: {shape: [3, 3, 2, 3, 3, 4], uniform: [-5, 2]}}}
