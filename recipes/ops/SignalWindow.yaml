# A Hann window with 12 fractional bits, on two frames.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: int16, shape: [2, 8]}
operations:
  - {type: SignalWindow, inputs: [x, [156, 1264, 2832, 3940, 3940, 2832, 1264, 156]], output: y, options: {shift: 12}}
