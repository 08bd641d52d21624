# Bands that are empty, overlap or share weights, on energies whose sums need 64 bits. A negative sum wraps.
matrix:
  bands:
    one-channel: {bins: [0, 20], taps: [0, 20], widths: [20, 13]}
    empty: {bins: [0, 3, 3, 9], taps: [0, 3, 3, 9], widths: [3, 0, 6, 0]}
    overlapping: {bins: [1, 2, 4, 8, 28], taps: [8, 0, 0, 17, 3], widths: [4, 4, 9, 16, 5]}
  weights:
    positive: {range: [0, 4096]}
    signed: {range: [-32768, 32767]}
operands:
  x: {type: uint32, shape: [33]}
  weights: {type: int16, shape: [33], uniform: $weights.range}
  unweights: {type: int16, shape: [33], uniform: $weights.range}
operations:
  - {type: SignalFilterBank, inputs: [x, weights, unweights, $bands.bins, $bands.taps, $bands.widths], output: y}
test: {inputs: {x: {uniform: [0, 4294967295]}}}
