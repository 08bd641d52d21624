# A constant that is stored without its zeros, made dense and added to the input.
matrix: {precision: [float32, float16, int8]}
precision: $precision
operands:
  x: {shape: [3, 4]}
  sparse: {values: [[1, 0, 0, 2], [0, 0, 0, 0], [0, -3, 0, 0]], make_sparse: true}
operations:
  - {type: Densify, inputs: [sparse], output: dense}
  - {type: Add, inputs: [x, dense], output: y}
