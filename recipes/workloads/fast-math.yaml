# A 3x3 convolution of many channels, where backends trade precision for speed. Run it with `--backend gpu-fp16`.
operands:
  x: {shape: [1, 12, 12, 32]}
  filter: {shape: [32, 3, 3, 32], gaussian: [0, 0.05]}
  bias: {shape: [32], gaussian: [0, 0.5]}
operations:
  - {type: Conv2D, inputs: [x, filter, bias], output: y, options: {padding: SAME}}
