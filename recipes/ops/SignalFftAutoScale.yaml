# A quiet frame, shifted until it fills int16, and by how many bits.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: int16, shape: [16]}
operations:
  - {type: SignalFftAutoScale, inputs: [x], outputs: [y, scale_bits]}
test: {inputs: {x: {uniform: [-900, 900]}}}
