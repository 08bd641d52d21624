# Two triangular filters over nine bins. Each rises along one band and falls along the next.
operands:
  x: {type: uint32, shape: [9]}
  weights: {type: int16, values: [3072, 1024, 3413, 2048, 683, 3584, 2560, 1536, 512]}
  unweights: {type: int16, values: [1024, 3072, 683, 2048, 3413, 512, 1536, 2560, 3584]}
operations:
  # For each band: its first bin, its first weight, and its width.
  - {type: SignalFilterBank, inputs: [x, weights, unweights, [0, 2, 5], [0, 2, 5], [2, 3, 4]], output: y}
