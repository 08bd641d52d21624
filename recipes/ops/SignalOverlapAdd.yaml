# Three frames of six samples, which start four apart. The last two samples wait for the next run.
matrix: {type: [float32, int16]}
operands:
  x: {type: $type, shape: [3, 6]}
operations:
  - {type: SignalOverlapAdd, inputs: [x], output: y, options: {frame_step: 4}}
