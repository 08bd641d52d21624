# Three frames of six samples, which start four apart. The last two samples wait for the next run.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {shape: [3, 6]}
operations:
  - {type: SignalOverlapAdd, inputs: [x], output: y, options: {frame_step: 4}}
