# Images of one and of three channels, a single pixel, and rows longer than 256: the shapes for which kernels pad
# with a plain fill and copy.
id: [$op, pixels]
matrix:
  op:
    Pad: {type: Pad, inputs: [x, $form.margins]}
    PadV2: {type: PadV2, inputs: [x, $form.margins, 0.75]}
  form:
    one-channel-before: {shape: [2, 3, 5, 1], margins: [[0, 0], [2, 0], [1, 0], [0, 0]]}
    three-to-four-channels: {shape: [1, 3, 5, 3], margins: [[0, 0], [0, 0], [0, 0], [0, 1]]}
    one-pixel: {shape: [1, 1, 1, 32], margins: [[0, 0], [0, 1], [1, 0], [0, 0]]}
    long-rows: {shape: [1, 2, 257, 2], margins: [[0, 0], [0, 0], [2, 3], [0, 0]]}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: $form.shape, quant: {min: -6, max: 1}}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y}
