# Old converters wrote signed hybrid weights under the type uint8, and LiteRT's own kernels read them so: 200 is -56.
# The GPU takes them for unsigned.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Conv2D-hybrid-uint8-weights-lose-their-sign-on-gpu --backend gpu
operands:
  x: {shape: [1, 1, 2, 1]}
  w: {type: uint8, shape: [1, 1, 1, 1], values: [200], quant: {scale: 1}}
operations:
  - {type: Conv2D, inputs: [x, w, [0]], output: y}
test: {inputs: {x: {values: [127, 1]}}, outputs: {y: {values: [-7112, -56]}}}
