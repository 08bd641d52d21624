# With SAME padding, a stride and a window that is taller than the image, XNNPACK's mean of ones is 0.8 in the middle row.
# Fails on: xnnpack, litert-default
# Repeat: chef test --suite known-faults -k AveragePool2D-tall-window-gives-wrong-mean --backend xnnpack
operands:
  x: {shape: [1, 5, 1, 1]}
operations:
  - {type: AveragePool2D, inputs: [x], output: y, options: {padding: SAME, stride_h: 2, filter_height: 7}}
test: {inputs: {x: {constant: 1}}, outputs: {y: {constant: 1}}}
