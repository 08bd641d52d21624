# The model declares a batch of 1 that may vary, and the run has 3. A backend with fixed shapes skips these.
id: [$op, varying-batch]
x-weights: [&filter {shape: [4, 3, 3, 4], gaussian: [0, 0.3]}, &bias [0.5, 2, -1, 1.5]]
matrix:
  op:
    Conv2D: {type: Conv2D, inputs: [x, *filter, *bias], options: {padding: SAME}}
    FullyConnected: {type: FullyConnected, inputs: [x, {shape: [4, 80], gaussian: [0, 0.3]}, *bias], options: {}}
    MaxPool2D: {type: MaxPool2D, inputs: [x], options: {filter_height: 2, filter_width: 3}}
    Add: {type: Add, inputs: [x, *bias], options: {}}
    Mean: {type: Mean, inputs: [x, [1, 2]], options: {}}
    Reshape: {type: Reshape, inputs: [x, [-1, 80]], options: {}}
    Softmax: {type: Softmax, inputs: [x], options: {}}
  precision: [float32, int8]
precision: $precision
operands:
  x: {shape: [-1, 5, 4, 4]}
operations:
  - {type: $op.type, inputs: $op.inputs, output: y, options: $op.options}
test: {inputs: {x: {shape: [3, 5, 4, 4], uniform: [-1, 5]}}}
