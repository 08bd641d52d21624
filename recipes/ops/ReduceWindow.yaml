# The sum of each window of 2 by 3, with strides of 2 and 1, and dilations of 1 and 2.
matrix: {precision: [float32, float16]}
precision: $precision
operands:
  x: {shape: [6, 8]}
operations:
  - {type: ReduceWindow, inputs: [x, 0, [2, 3], [2, 1], [1, 2]], output: y, options: {reduce_function: ADD}}
