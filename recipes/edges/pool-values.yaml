# Data of one sign, which padding with zeros or a maximum that starts at 0 would spoil, and the windows of global
# pools. Means of two and of four values have many ties.
id: [$op, values]
matrix:
  op: [AveragePool2D, MaxPool2D, L2Pool2D]
  data:
    negative: {x: [2, 5, 5, 9], h: 2, w: 2, stride: 2, padding: SAME, fill: {uniform: [-8, -0.5]}}
    positive: {x: [2, 5, 5, 9], h: 2, w: 2, stride: 2, padding: SAME, fill: {uniform: [0, 6]}}
    seven-by-seven: {x: [2, 7, 7, 35], h: 7, w: 7, stride: 1, padding: VALID, fill: {gaussian: [-1, 2]}}
    large-padded: {x: [1, 19, 21, 3], h: 18, w: 20, stride: 2, padding: SAME, fill: {gaussian: [-2, 1]}}
    global-negative: {x: [3, 2, 3, 17], h: 2, w: 3, stride: 1, padding: VALID, fill: {uniform: [-8, -0.5]}}
    global-row: {x: [2, 1, 33, 9], h: 1, w: 33, stride: 1, padding: VALID, fill: {gaussian: [1, 2]}}
  precision: [float32, int8, uint8, int16]
exclude:
  - {op: L2Pool2D, precision: [int8, uint8, int16]}
precision: $precision
operands:
  x: {shape: $data.x}
operations:
  - type: $op
    inputs: [x]
    output: y
    options: {filter_height: $data.h, filter_width: $data.w, stride_h: $data.stride, stride_w: $data.stride,
              padding: $data.padding}
test: {inputs: {x: $data.fill}}
