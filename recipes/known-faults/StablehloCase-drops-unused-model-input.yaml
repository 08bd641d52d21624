# Beside a StablehloCase, LiteRT drops a model input that no operator reads, and then fails when the inputs are set.
# Fails on: litert, litert-optimized, litert-default
# Repeat: chef test --suite known-faults -k StablehloCase-drops-unused-model-input --backend litert
inputs: [x, unused]
outputs: [y]
operands: {x: {shape: [2]}, unused: {shape: [2]}}
operations:
  - {type: StablehloCase, inputs: [0, x], output: y, options: {branches: [negate]}}
graphs:
  negate: {operands: {a: {shape: [2]}}, operations: [{type: Neg, inputs: [a], output: b}]}
test: {inputs: {x: {values: [3, 5]}, unused: {values: [1, 2]}}, outputs: {y: {values: [-3, -5]}}}
