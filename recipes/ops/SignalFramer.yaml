# Two frames of six samples a run, each with the last two samples of the one before it.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: int16, shape: [8]}
operations:
  - {type: SignalFramer, inputs: [x], outputs: [frames, valid], options: {frame_size: 6, frame_step: 4, prefill: true}}
