# At an input scale of 2^-11 or 2^-12, the optimized int16 Tanh is up to 12 steps from the true value: here 24 for 16.
# Logistic at 2^-12 has the same fault.
# Fails on: litert-optimized
# Repeat: chef test --suite known-faults -k Tanh-int16-power-of-two-scale-is-coarse --backend litert-optimized
operands:
  x: {type: int16, shape: [1], quant: {scale: 0.00048828125}}
operations:
  - {type: Tanh, inputs: [x], output: y}
test: {inputs: {x: {values: [1]}}, outputs: {y: {values: [16]}}}
