# Where each quantized product has one factor, the optimized kernel copies the stored values, whatever the result's scale.
# Fails on: litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k ReduceProd-of-one-factor-is-not-rescaled --backend litert-optimized
operands:
  x: {type: int8, shape: [2, 1], quant: {scale: 0.5}}
  y: {quant: {scale: 0.25}}
operations:
  - {type: ReduceProd, inputs: [x, [1]], output: y}
test: {inputs: {x: {values: [4, 8]}}, outputs: {y: {values: [8, 16]}}}
