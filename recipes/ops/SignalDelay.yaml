# Two streams, five samples late. The end of one run's input starts the next one's result.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: int16, shape: [2, 8]}
operations:
  - {type: SignalDelay, inputs: [x], output: y, options: {delay_length: 5}}
