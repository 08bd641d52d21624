# Inputs of ranks 1 to 6. Without keep_num_dims the input is cut into rows of 12, whatever its last axis is.
matrix:
  input:
    vector: [12]
    rank3: [2, 3, 12]
    rank4: [2, 1, 3, 12]
    rank5: [2, 2, 1, 2, 12]
    rank6: [1, 2, 1, 3, 2, 12]
    image: [3, 2, 2, 3]
    two-rows-in-one: [2, 24]
  dims: {kept: true, flattened: false}
  precision: [float32, int8, uint8, int16, int8-weights]
exclude:
  - {input: [image, two-rows-in-one], dims: kept}
  - {input: [vector, rank4, rank5, rank6, two-rows-in-one], precision: [uint8, int16, int8-weights]}
precision: $precision
operands:
  x: {shape: $input}
  weights: {shape: [10, 12], gaussian: [0.05, 0.3]}
  bias: {shape: [10], uniform: [-3, -0.5]}
operations:
  - {type: FullyConnected, inputs: [x, weights, bias], output: y, options: {keep_num_dims: $dims}}
test: {inputs: {x: {uniform: [-5, 1]}}}
