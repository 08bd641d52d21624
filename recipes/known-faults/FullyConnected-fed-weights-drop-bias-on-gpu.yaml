# If the weights are no constant, the GPU leaves out the bias.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k FullyConnected-fed-weights-drop-bias-on-gpu --backend gpu
operands:
  x: {shape: [1, 2]}
  w: {shape: [1, 2]}
operations:
  - {type: FullyConnected, inputs: [x, w, [100]], output: y}
test: {inputs: {x: {values: [[1, 2]]}, w: {values: [[3, 4]]}}, outputs: {y: {values: [[111]]}}}
