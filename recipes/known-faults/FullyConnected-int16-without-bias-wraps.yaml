# Without a bias, the optimized 16x8 kernel sums in int32, where the reference kernel sums in int64. A long sum wraps.
# Fails on: litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k FullyConnected-int16-without-bias-wraps --backend litert-optimized
operands:
  x: {type: int16, shape: [1, 600], quant: {scale: 1}}
  weights: {type: int8, shape: [1, 600], constant: 127, quant: {scale: 1}}
  y: {quant: {scale: 100000}}
operations:
  - {type: FullyConnected, inputs: [x, weights, null], output: y}
test: {inputs: {x: {constant: 30000}}, outputs: {y: {values: [22860]}}}
