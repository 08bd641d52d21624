# Each bound as a scalar and as a tensor. Where they cross, max wins.
matrix:
  bounds:
    scalars: [-3, x, 4]
    scalar-min: [-3, x, &high {shape: [3, 11], uniform: [0, 6]}]
    scalar-max: [{shape: [3, 11], uniform: [-6, 0]}, x, 4]
    crossing: [*high, x, {shape: [3, 11], uniform: [1, 7]}]
  type: [float32, int32]
operands:
  x: {type: $type, shape: [3, 11]}
operations:
  - {type: StablehloClamp, inputs: $bounds, output: y}
test:
  inputs: {x: {uniform: [-8, 8]}}
