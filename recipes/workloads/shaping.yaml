# Layers whose result has another shape than x.
matrix:
  layer:
    FullyConnected: &one
      type: FullyConnected
      operands: {x: &x {shape: [2, 3, 4, 5]}}
      inputs: [x, {shape: [7, 20], gaussian: [0, 0.3]}, {shape: [7], gaussian: [0, 1]}]
      options: {}
    Reshape: {<<: *one, type: Reshape, inputs: [x, [4, -1]]}
    Mean: {<<: *one, type: Mean, inputs: [x, [1, 2]], options: {keep_dims: true}}
    Concatenation0: &two {type: Concatenation, operands: {x: *x, other: *x}, inputs: [x, other], options: {axis: 0}}
    Concatenation1: {<<: *two, options: {axis: 1}}
    Concatenation3: {<<: *two, options: {axis: 3}}
    Pack: {<<: *two, type: Pack, operands: {x: {shape: [3, 4, 5]}, other: {shape: [3, 4, 5]}}, options: {axis: 2}}
  precision: [float32, float16, int8, uint8, int16]
precision: $precision
operands: $layer.operands
operations:
  - {type: $layer.type, inputs: $layer.inputs, output: y, options: $layer.options}
