# The parts of a split, on their way to their consumers. chef's runtime passes them on as views of x.
matrix:
  graph:
    uneven:
      - {type: SplitV, inputs: [x, [1, 2, 3], 1], outputs: [a, b, c]}
    swapped:
      - &halves {type: Split, inputs: [1, x], outputs: [a, b]}
      - {type: Concatenation, inputs: [b, a], output: y, options: {axis: 1}}
    shared:
      - *halves
      - {type: ReLU, inputs: [a], output: a_relu}
      - {type: Tanh, inputs: [a], output: a_tanh}
      - {type: ReLU, inputs: [b], output: b_relu}
      - {type: Tanh, inputs: [b], output: b_tanh}
  precision: [float32, float16, int8, uint8, int16]
precision: $precision
operands:
  x: {shape: [1, 6, 4, 5]}
operations: $graph
