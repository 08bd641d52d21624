# On an NVIDIA H200, a float16 Sin is off by 0.004, although the GPU is asked for float32. Also Cos, and less so Gelu.
# Fails on: gpu
# Repeat: chef test --suite known-faults -k Sin-float16-is-coarse-on-gpu --backend gpu
# Varies: with the driver. It fails on an NVIDIA H200, and passes on lavapipe.
operands:
  x: {type: float16, shape: [1, 2]}
operations:
  - {type: Sin, inputs: [x], output: y}
test: {inputs: {x: {values: [[-6.316, 1]]}}, outputs: {y: {values: [[-0.0332, 0.8413]]}}}
