# Magnitudes from energies, without the two bits that SignalFftAutoScale had added.
matrix: {precision: [float32]}
precision: $precision
operands:
  x: {type: uint64, shape: [10]}
operations:
  - {type: SignalFilterBankSquareRoot, inputs: [x, 2], output: y}
test: {inputs: {x: {uniform: [0, 1000000000000]}}}
