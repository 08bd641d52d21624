# XNNPACK takes the form that TensorFlow's converter writes for MediaPipe's, and then fails on its int32 indices.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k MaxUnpooling2D-int32-indices-fail --backend xnnpack
operands:
  x: {shape: [1, 1, 1, 1]}
  indices: {type: int32, shape: [1, 1, 1, 1], values: [1]}
operations:
  - {type: MaxUnpooling2D, inputs: [x, indices], output: y, options: {stride_w: 2, filter_width: 2}}
test: {inputs: {x: {constant: 3}}, outputs: {y: {values: [0, 3]}}}
